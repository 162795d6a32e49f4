"""Parses an expression into nested tuples, each of which starts with its kind."""

import re
from collections.abc import Callable
from typing import Any

Node = tuple[Any, ...]
TOKEN = re.compile(r"\w+|->|[=!<>]=|\.\.|\*\*|//|\S")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


class Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = [*TOKEN.findall(text), "<end>"]

    def take(self, *words: str) -> str | None:
        return self.tokens.pop(0) if self.tokens[0] in words else None

    def need(self, word: str) -> None:
        if not self.take(word):
            raise SyntaxError(f"expected {word} before {' '.join(self.tokens)}")

    def several(self, close: str, item: Callable[[], Any]) -> list[Any]:
        items = []
        while not self.take(close):
            items.append(item())
            if self.tokens[0] != close:
                self.need(",")
        return items

    def chain(self, operand: Callable[[], Node], *operators: str) -> Node:
        node = operand()
        while operator := self.take(*operators):
            node = ("binary", operator, node, operand())
        return node

    def loop(self) -> Node:
        body = self.implication()
        clauses: list[Node] = []
        while word := self.take("for", "if", ",") if clauses else self.take("for"):
            if word == "if":
                clauses.append(("if", self.implication()))
            else:
                pattern = self.pattern()
                self.need("in")
                clauses.append(("for", pattern, self.implication()))
        return ("loop", body, clauses) if clauses else body

    def pattern(self) -> Any:
        return self.several(")", self.pattern) if self.take("(") else self.tokens.pop(0)

    def implication(self) -> Node:
        node = self.chain(lambda: self.chain(self.negation, "and"), "or")
        return ("binary", "or", ("not", node), self.implication()) if self.take("->") else node

    def negation(self) -> Node:
        return ("not", self.negation()) if self.take("not") else self.comparison()

    def comparison(self) -> Node:
        operands, operators = [self.span()], []
        while operator := self.take(*COMPARISONS):
            operators.append(operator)
            operands.append(self.span())
        return ("compare", operators, operands) if operators else operands[0]

    def span(self) -> Node:
        low = self.sum()
        return ("range", low, self.sum()) if self.take("..") else low

    def sum(self) -> Node:
        return self.chain(lambda: self.chain(self.unary, "*", "//", "%"), "+", "-")

    def unary(self) -> Node:
        if self.take("-"):
            return ("binary", "-", ("constant", 0), self.unary())
        node = self.postfix()
        return ("binary", "**", node, self.unary()) if self.take("**") else node

    def postfix(self) -> Node:
        node = self.atom()
        while word := self.take("[", "."):
            keys = [("constant", self.tokens.pop(0))] if word == "." else self.several("]", self.key)
            node = ("index", node, keys)
        return node

    def key(self) -> Node:
        return ("axis",) if self.take("..") else self.implication()

    def atom(self) -> Node:
        word = self.tokens.pop(0)
        if word.isdigit():
            return ("constant", int(word))
        if word.isidentifier():
            return ("call", word, self.several(")", self.loop)) if self.take("(") else ("name", word)
        if word == "[":
            items = self.several("]", self.loop)
            return items[0] if len(items) == 1 and items[0][0] == "loop" else ("list", items)
        if word == "(":
            items = self.several(")", self.implication)
            return items[0] if len(items) == 1 else ("list", items)
        raise SyntaxError(f"unexpected {word} before {' '.join(self.tokens)}")


def parse(text: str) -> Node:
    parser = Parser(text)
    node = parser.loop()
    parser.need("<end>")
    return node


def parse_axes(text: str) -> list[Node]:
    parser = Parser(text)
    return parser.several("<end>", parser.implication)
