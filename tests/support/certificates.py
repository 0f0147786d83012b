"""Certificates that last a day, made for one test."""

import datetime
import ipaddress
import ssl

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM
DAY = datetime.timedelta(days=1)


def alternative_name(host):
    return x509.IPAddress(ipaddress.ip_address(host)) if host[0].isdigit() else x509.DNSName(host)


class Certificate:
    """Written to NAME.pem, with its issuers short of the root, and NAME.key."""

    def __init__(self, stem, subject, issuer=None, hosts=(), is_authority=True, age=DAY / 2):
        self.path, self.key_path = stem.with_suffix(".pem"), stem.with_suffix(".key")
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name.from_rfc4514_string(subject)
        self.serial = x509.random_serial_number()
        start = datetime.datetime.now(datetime.UTC) - age
        draft = x509.CertificateBuilder(
            (issuer or self).name, self.name, self.key.public_key(), self.serial, start, start + DAY
        ).add_extension(x509.BasicConstraints(is_authority, None), critical=True)
        if hosts:
            names = x509.SubjectAlternativeName(map(alternative_name, hosts))
            draft = draft.add_extension(names, critical=False)
        own = draft.sign((issuer or self).key, hashes.SHA256()).public_bytes(PEM)
        self.chain = own + issuer.chain if issuer else b""
        self.path.write_bytes(self.chain or own)
        self.save_key()

    def save_key(self, encryption=None):
        form = serialization.PrivateFormat.PKCS8
        encryption = encryption or serialization.NoEncryption()
        self.key_path.write_bytes(self.key.private_bytes(PEM, form, encryption))

    def issue(self, name, subject=None, is_authority=False, **options):
        stem = self.path.with_name(name)
        return Certificate(
            stem, subject or f"CN={name}", self, is_authority=is_authority, **options
        )

    def trusting(self, identity=None):
        """A client's settings."""
        context = ssl.create_default_context(cafile=self.path)
        if identity:
            context.load_cert_chain(identity.path, identity.key_path)
        return context

    def serving(self):
        """A server's settings."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.path, self.key_path)
        return context


def authority(folder, name="authority"):
    return Certificate(folder / name, f"CN={name}")
