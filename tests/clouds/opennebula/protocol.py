"""How oned's methods are named and how they refuse."""

AUTHENTICATION = 256
AUTHORIZATION = 512
NO_EXISTS = 1024
ACTION = 2048
API = 4096
INTERNAL = 8192
ALLOCATE = 16384

METHODS = {}


class Refusal(Exception):
    """A reply that begins with `false`."""

    def __init__(self, code, message, object_id=-1):
        super().__init__(code, message)
        self.code, self.message, self.object_id = code, message, object_id


class Invalid(Exception):
    """A cause for refusal whose code depends on the method that meets it."""


def method(name, invalid=INTERNAL):
    """Serves a function of the caller and of parameters whose annotations are their wire types.

    `invalid` is the code with which this method reports an Invalid.
    """

    def register(function):
        METHODS[f"one.{name}"] = function, invalid
        return function

    return register
