from codewhere.syntax.languages import vue

LANGUAGE = vue.LANGUAGE
