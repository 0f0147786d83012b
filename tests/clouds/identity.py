"""Stand-ins for the services that vouch for users. A call's action is its path."""

import json
import time
import uuid
from datetime import UTC, datetime

import jwt
from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from clouds.proxy import Call, Proxy, Reply

AUDIENCE = "dragoman"
DISCOVERY = "/.well-known/openid-configuration"
CURVES = {"ES256": ec.SECP256R1(), "ES384": ec.SECP384R1(), "ES512": ec.SECP521R1()}
UNUSABLE_KEYS = [
    {"kty": "RSA", "n": "a=", "e": "AQAB"},
    {"kty": "RSA"},
    {"kty": "EC", "crv": "P-256"},
    {"kty": "OKP", "crv": "Ed25519", "x": "AQAB"},
    None,
]


class PathCall(Call):
    @property
    def action(self):
        return self.path.partition("?")[0]


def reply_with(document):
    return Reply(200, json.dumps(document).encode(), {"Content-Type": "application/json"})


class Key:
    def __init__(self, algorithm="ES256", bits=2048):
        self.id, self.algorithm = uuid.uuid4().hex, algorithm
        if algorithm in CURVES:
            self.private = ec.generate_private_key(CURVES[algorithm])
        else:
            self.private = rsa.generate_private_key(65537, bits)

    @property
    def published(self):
        public = self.private.public_key()
        if self.algorithm not in CURVES:
            return json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(public)) | {"kid": self.id}
        # PyJWT 2.6 drops a coordinate's leading zeros, which RFC 7518 forbids.
        bits = public.curve.key_size
        point = {
            axis: getattr(public.public_numbers(), axis).to_bytes((bits + 7) // 8) for axis in "xy"
        }
        encoded = {axis: jwt.utils.base64url_encode(at).decode() for axis, at in point.items()}
        return {"kty": "EC", "crv": f"P-{bits}", "kid": self.id, **encoded}


class Issuer(Proxy):
    """An OpenID Connect issuer, which publishes `keys`."""

    call_type = PathCall

    def __init__(self):
        super().__init__()
        self.keys = [Key()]
        self.discovery = {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}

    def forward(self, call):
        keys = {"keys": [*UNUSABLE_KEYS, *(key.published for key in self.keys)]}
        return reply_with({DISCOVERY: self.discovery, "/keys": keys}[call.action])

    @property
    def fetches(self):
        return sum(call.action == DISCOVERY for call in self.calls)

    def settings(self, **keys):
        return {"issuer": self.url, "audience": AUDIENCE, **keys}

    def claims(self, **changes):
        """A claim given as None is left out."""
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": "ann", "groups": ["staff"]}
        claims = usual | {"exp": time.time() + 3600} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, key=None, header=None, **changes):
        key = key or self.keys[0]
        header = {"kid": key.id} | (header or {})
        return jwt.encode(self.claims(**changes), key.private, key.algorithm, header)


class Keystone(Proxy):
    """Only the validation of tokens, for the cases that the real one cannot be made to show."""

    call_type = PathCall

    def __init__(self):
        super().__init__()
        self.tokens = {}

    def forward(self, call):
        known = self.tokens.get(call.headers["X-Subject-Token"])
        return reply_with({"token": known}) if known else Reply(401, b"{}")

    def token(self, user, project=None, lasting=3600):
        token = Fernet(Fernet.generate_key()).encrypt(b"").decode().rstrip("=")
        expiry = datetime.fromtimestamp(time.time() + lasting, UTC)
        self.tokens[token] = {
            "user": {"id": user, "name": "alice"},
            "expires_at": expiry.strftime("%Y-%m-%dT%H:%M:%S.000000Z"),
        } | ({"project": {"id": project}} if project else {})
        return token
