"""A small project that tests of the command and of the server share."""

FILES = {
    "shop/sessions.py": '''\
import hmac

COOKIE_NAME = "sid"


class SessionStore:
    """Keeps a visitor's session in a cookie."""

    def sign_cookie(self, payload, key):
        """Sign the session cookie, so that a visitor cannot alter it."""
        return payload + b"." + hmac.digest(key, payload, "sha256")

    def expire(self):
        self.age = 0
''',
    "shop/cart.py": "def tally(items):\n    # 在庫 is checked later, with a re-try\n    return sum(items)\n",
    "ui/basket.ts": "export function tallyBasket(items: number[]) {\n  return items.length;\n}\n",
    "native/oven.cpp": "class Oven {\n  void heat(int degrees);\n};\n\nvoid Oven::heat(int degrees) {}\n",
    "README.md": "# Shop\n\nSells bread.\n",
    ".gitignore": "private/\n",
    "private/notes.py": "def hidden_plan():\n    return 'zebrafish'\n",
}
QUESTION = "where is the session cookie signed"


def many_files(count, functions=40):
    """Enough distinct code to keep a build busy."""
    body = "def step_{0}_{1}(order):\n    return order.total * {1} + ledger_{0}(order)\n\n\n"
    return {
        f"part{number % 20}/module_{number}.py": "".join(body.format(number, at) for at in range(functions))
        for number in range(count)
    }
