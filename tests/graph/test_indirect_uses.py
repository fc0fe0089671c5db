"""Uses that no plain call or read spells out: writes, implied calls, and functions that values carry."""

import pytest
from graph.marked_project import check

PROJECTS = {}

PROJECTS["python fields"] = """
    //- shop.py
    from dataclasses import replace
    class User:
        name: str
        def greet(self): ...
    class Cart:
        def __init__(self, size):
            self.size = size  #=> references shop.py:Cart.size
            self.make = User
    class Row(TypedDict):
        user: User
    def change(user: User, row: Row):
        row["user"].greet()  #=> shop.py:User.greet, references shop.py:Row.user
        user["name"]  #=>
        User(name="a", greet=True)  #=> shop.py:User, references shop.py:User.name
        user.name = "b"  #=> references shop.py:User.name
        replace(user, name="c")  #=> !dataclasses.replace, references shop.py:User.name
        Cart(3).size  #=> shop.py:Cart, references shop.py:Cart.size
        Cart(3).make()  #=> shop.py:Cart, shop.py:Cart.make, shop.py:User
        match user:
            case User(name=name): ...  #=> references shop.py:User, references shop.py:User.name
"""

PROJECTS["python's implied calls"] = """
    //- till.py
    class Till:
        def __call__(self): ...
        def __enter__(self): ...
        def __exit__(self): ...
        def __getitem__(self, key): ...
        def __setitem__(self, key, value): ...
        def __iter__(self): ...
        def __add__(self, other): ...
        def __eq__(self, other): ...
        def __len__(self): ...
    shared = Till()
    def use(till: Till, other):
        till()  #=> till.py:Till.__call__
        shared()  #=> till.py:shared, till.py:Till.__call__
        with till: ...  #=> till.py:Till.__enter__, till.py:Till.__exit__
        till[1]  #=> till.py:Till.__getitem__
        till[1] = 2  #=> till.py:Till.__setitem__
        Till[int]  #=>
        for _ in till: ...  #=> till.py:Till.__iter__
        till += 1  #=> till.py:Till.__add__
        till != other  #=> till.py:Till.__eq__
        1 in till  #=> till.py:Till.__iter__
        other + 1  #=>
        len(till)  #=> !len, till.py:Till.__len__
"""

PROJECTS["python's roots"] = """
    //- conftest.py
    sys.path.insert(0, os.path.join(HERE, "shop", "engine"))
    //- requirements.txt
    celery==5
    //- shop/engine/tax.py
    def levy(): ...
    //- shop/celery.py
    //- tools/deep/rates.py
    def rate(): ...
    //- tests/test_tax.py
    from tax import levy
    from rates import rate as current
    from celery import chain
    levy()  #=> shop/engine/tax.py:levy
    current()  #=> !rates.rate, ?rate
    chain()  #=> !celery.chain
"""

PROJECTS["typescript fields"] = """
    //- card.tsx
    import { FC } from "react"
    interface Props { title: string }
    const make = (): Props =>
      ({ title: "a" })  //=> references card.tsx:Props.title
    const Card: FC<Props> = ({
      title,  //=> references card.tsx:Props.title
    }) => null
    class Deck { constructor(private readonly top: Props) {} }
    function Page(props: Props, title, deck: Deck) {
      deck.top  //=> references card.tsx:Deck.top
      props.title = "b"  //=> references card.tsx:Props.title
      props = { title }  //=> references card.tsx:Props.title
      return <Card title="c" />  //=> references card.tsx:Card, references card.tsx:Props.title
    }
"""

PROJECTS["functions as values"] = """
    //- form.tsx
    export function useForm(items) {
      const submit = useCallback(() => {}, [])
      const pick = () => {}
      items.map((item) => <li onClick={pick} />)  //=> ?map, references form.tsx:useForm.pick
      return { submit, reset: () => {} }
    }
    export const { useUser = fallback, other: useOther } = make()
    export const paths = { home: { href: () => "/" }, help: { href: () => "/help" } }
    function verify() {}
    export const Jwt = { verify: verify }
    export const check = Jwt.verify
    //- row.tsx
    const Row = React.memo(function Row() {})
    export default observer(Row)
    //- page.tsx
    import { useForm, useUser, useOther, paths, Jwt, check } from "./form"
    import Row from "./row"
    function Page() {
      const { submit, reset } = useForm()
      submit()  //=> form.tsx:useForm.submit
      later(() => reset())  //=> !later, ?later, form.tsx:useForm.reset
      useUser(useOther())  //=> form.tsx:useUser, form.tsx:useOther
      paths.home.href()  //=> form.tsx:paths.home.href
      Jwt.verify()  //=> form.tsx:verify
      check()  //=> form.tsx:check, ~form.tsx:verify
      return <Row onSubmit={submit} />  //=> references row.tsx:Row, references form.tsx:useForm.submit
    }
"""

PROJECTS["stores and contexts"] = """
    //- stores.ts
    import { create } from "zustand"
    import { persist } from "zustand/middleware"
    import { defineStore } from "pinia"
    import { createContext, useContext } from "react"
    interface Cart { add(): void }
    export const useCart = create<Cart>()(persist((set) => ({ add: () => {} })))
    export const useTabs = create((set) => ({ open() {} }))
    export const useUser = defineStore("user", { state: () => ({}), actions: { login() {} } })
    export const useMenu = defineStore("menu", () => { function toggle() {}; return { toggle } })
    const CartContext = createContext<Cart | null>(null)
    export const useShared = () => useContext(CartContext)
    //- page.ts
    import { useCart, useTabs, useUser, useMenu, useShared } from "./stores"
    function Page() {
      const add = useCart((state) => state.add), tabs = useTabs.getState(), user = useUser()
      const { toggle } = useMenu(), shared = useShared()
      add()  //=> stores.ts:Cart.add, stores.ts:useCart.add
      tabs.open()  //=> stores.ts:useTabs.open
      user.login()  //=> stores.ts:useUser.login
      toggle()  //=> stores.ts:useMenu.toggle
      shared.add()  //=> stores.ts:Cart.add
    }
"""

PROJECTS["bundlers' aliases"] = """
    //- package.json
    {"dependencies": {"pad": "1"}}
    //- vite.config.js
    export default { alias: [{ find: "@tools", replacement: resolve(__dirname, "src", "tools") }] }
    //- webpack.config.js
    module.exports = { resolve: { alias: { Code$: `${__dirname}/src/tools/code.js`, '@src': './src' } } }
    //- src/tools/code.js
    export function pad() {}
    //- src/label.js
    import * as a from "@tools/code"
    import * as b from "Code"
    import * as c from "@src/tools/code"
    import { pad as computed } from "@computed/code"
    import { pad } from "pad"
    a.pad()  //=> src/tools/code.js:pad
    b.pad()  //=> src/tools/code.js:pad
    c.pad()  //=> src/tools/code.js:pad
    computed()  //=> !@computed/code.pad, ?pad
    pad()  //=> !pad.pad
"""

PROJECTS["c++"] = """
    //- latch.cpp
    struct Latch {
        int count;
        Latch() : count(0) {}  //=> references latch.cpp:Latch.count
        int operator[](int at) { return 0; }
        bool operator==(const Latch& other) { return true; }
        void operator()() {}
    };
    void use(Latch& given, Latch copied) {  //=>
        Latch latch;  //=> latch.cpp:Latch
        Latch* pointer;  //=>
        latch[0];  //=> latch.cpp:Latch.operator[]
        latch == given;  //=> latch.cpp:Latch.operator==
        latch();  //=> latch.cpp:Latch.operator()
        pointer[1];  //=>
        pointer == nullptr;  //=>
    }
"""

PROJECTS["c#"] = """
    //- Data.cs
    using System.Data;
    using System.Data.Common;
    static class Extensions { public static void Run(this IDbConnection connection) {} }
    class Money {
        public int Cents { get; init; }
        public static Money operator +(Money a, Money b) => a;
        public void Dispose() {}
    }
    class Use {
        void Go(DbConnection connection, DbCommand command, Money money) {
            connection.Run();  //=> Data.cs:Extensions.Run
            command.Run();  //=> !DbCommand.Run, ?Run
            var sum = money + money;  //=> Data.cs:Money.+
            var copy = money with { Cents = 1 };  //=> references Data.cs:Money.Cents
            if (money is { Cents: 1 }) {}  //=> references Data.cs:Money.Cents
            new Money(Cents: 1);  //=> Data.cs:Money, references Data.cs:Money.Cents
            using var held = money;  //=> Data.cs:Money.Dispose
            using (money) {}  //=> Data.cs:Money.Dispose
        }
    }
"""

PROJECTS["java"] = """
    //- Shelf.java
    class Shelf {
        void close() {}
        Object iterator() { return null; }
        void use(Shelf shelf) {
            try (Shelf held = shelf) {}  //=> Shelf.java:Shelf.close
            for (Object item : shelf) {}  //=> Shelf.java:Shelf.iterator
        }
    }
"""

PROJECTS["php"] = """
    //- bag.php
    <?php
    class Bag {
        function __construct(public int $size) {}
        function offsetGet($key) {}
        function offsetSet($key, $value) {}
        function getIterator() {}
    }
    function fill(Bag $bag) {
        echo $bag['a'];  //=> bag.php:Bag.offsetGet
        foreach ($bag as $item) {}  //=> bag.php:Bag.getIterator
        new Bag(size: 1);  //=> bag.php:Bag, references bag.php:Bag.size
        $bag['a'] = 1;  //=> bag.php:Bag.offsetSet
    }
"""

PROJECTS["go"] = """
    //- day.go
    package day
    type Day int
    const (
        Monday Day = iota
        Tuesday
    )
    func (d Day) Name() string { return "" }
    func use() {
        Tuesday.Name()  //=> day.go:Day.Name
    }
"""

PROJECTS["rust"] = """
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/lib.rs
    struct Money { cents: u8 }
    impl std::ops::Add for Money { fn add(self, other: Money) -> Money { other } }
    #[cfg(unix)]
    fn open() {}
    #[cfg(windows)]
    fn open() {}
    #[cfg(unix)]
    mod unix;
    #[cfg(windows)]
    mod windows;
    #[cfg(unix)]
    use unix as system;
    #[cfg(windows)]
    use windows as system;
    #[cfg(unix)]
    use unix::*;
    #[cfg(windows)]
    use windows::*;
    fn spend(money: Money, cents: u8) {
        let more = Money { cents };  //=> references src/lib.rs:Money, references src/lib.rs:Money.cents
        let Money { cents } = more;  //=> references src/lib.rs:Money, references src/lib.rs:Money.cents
        money + more;  //=> src/lib.rs:Money.add
        open();  //=> src/lib.rs:open@4, src/lib.rs:open@6
        system::wake();  //=> src/unix.rs:wake, ~src/windows.rs:wake
        wake();  //=> src/unix.rs:wake, ~src/windows.rs:wake
    }
    //- src/unix.rs
    pub fn wake() {}
    //- src/windows.rs
    pub fn wake() {}
"""


@pytest.mark.parametrize("name", PROJECTS)
def test_uses_are_found(name):
    check(PROJECTS[name])
