"""The lawful reading of a request and of a response, for planted.py."""

import base64
import hashlib
import re

GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
TOKEN = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"
URI = r"(?:[-._~!$&'()*+,;=0-9A-Za-z]|%[0-9A-Fa-f]{2})"
HOST = rf"{URI}+(?::[0-9]*)?"
PATH = rf"(?:{URI}|[:@/?])*"
TARGET = rf"/{PATH}|(?i:https?)://{HOST}(?:[/?]{PATH})?"
QUOTED = rf'"(?:\\?{TOKEN[:-1]})+"'
EXTENSION = (rf"{TOKEN}(?:[ \t]*;[ \t]*{TOKEN}"
             rf"(?:[ \t]*=[ \t]*(?:{TOKEN}|{QUOTED}))?)*")
VERSION = r"HTTP/1\.[1-9]"
TEXT = r"[\t -~\x80-\xff]*"


def accept_value(key: str) -> str:
    digest = hashlib.sha1((key + GUID).encode("latin-1")).digest()
    return base64.b64encode(digest).decode()


class Head:

    def __init__(self, data: bytes) -> None:
        self.start, *lines = data.decode("latin-1").split("\r\n")
        self.is_well_formed = all(
            re.fullmatch(f"{TOKEN}:{TEXT}", line) for line in lines)
        self.fields = [line.partition(":") for line in lines]

    def values(self, name: str) -> list[str]:
        return [value.strip(" \t") for own, _, value in self.fields
                if own.lower() == name]

    def only(self, name: str) -> str:
        return self.values(name)[0] if len(self.values(name)) == 1 else ""

    def elements(self, name: str) -> list[str]:
        pieces = ",".join(self.values(name)).split(",")
        return [piece.strip(" \t") for piece in pieces if piece.strip(" \t")]

    def is_list_of(self, name: str, pattern: str) -> bool:
        elements = self.elements(name)
        return bool(elements) == bool(self.values(name)) and all(
            re.fullmatch(pattern, element) for element in elements)

    def upgrades(self) -> bool:
        return (self.is_well_formed
                and "websocket" in map(str.lower, self.elements("upgrade"))
                and "upgrade" in map(str.lower, self.elements("connection"))
                and self.is_list_of("upgrade", f"{TOKEN}(?:/{TOKEN})?")
                and self.is_list_of("connection", TOKEN))

    def is_request_but_for_its_key(self) -> bool:
        return bool(re.fullmatch(f"GET (?:{TARGET}) {VERSION}", self.start)
                    and self.upgrades()
                    and re.fullmatch(HOST, self.only("host"))
                    and self.only("sec-websocket-version") == "13"
                    and self.is_list_of("sec-websocket-protocol", TOKEN)
                    and self.is_list_of("sec-websocket-extensions", EXTENSION))

    def is_response_but_for_its_accept_value(self) -> bool:
        return bool(re.fullmatch(f"{VERSION} 101 {TEXT}", self.start)
                    and self.upgrades()
                    and self.only("upgrade").lower() == "websocket"
                    and not self.values("sec-websocket-protocol")
                    and not self.values("sec-websocket-extensions"))
