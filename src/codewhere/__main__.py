from codewhere.cli import main

main()
