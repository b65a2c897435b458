"""These tests use a mock transport and a mock resolver, so no packet is sent."""

import asyncio

import httpx
import pytest

from slogdesk.web.fetching import Fetcher
from slogdesk.web.guard import GuardedTransport
from slogdesk.web.plan import Dropped, Outcome

PUBLIC = "93.184.216.34"


class Network:
    def __init__(self, names, redirects=None, unreachable=()):
        self.names, self.redirects, self.unreachable = names, redirects or {}, unreachable
        self.sent = []

    async def resolve(self, host):
        answer = self.names.get(host, [host])
        return answer() if callable(answer) else answer

    def answer(self, request):
        if request.url.host in self.unreachable:
            raise httpx.ConnectError("unreachable")
        self.sent.append(request)
        location = self.redirects.get(request.url.path)
        headers = {"Location": location} if location else {}
        return httpx.Response(302 if location else 200, headers=headers, stream=httpx.ByteStream(b"hello"))

    def get(self, address, named=(), allowed=()):
        guard = GuardedTransport(map(httpx.URL, named), allowed, httpx.MockTransport(self.answer), self.resolve)
        try:
            return asyncio.run(Fetcher(guard, 0, 30).get(httpx.URL(address), lambda _: 100)).body
        except Dropped as error:
            return error.outcome

    def hosts(self):
        return {request.url.host for request in self.sent}


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.8.9.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:c0a8:101::"),
    ],
)
def test_a_name_that_resolves_to_a_private_address_is_never_contacted(address):
    network = Network({"news.example": [PUBLIC, address]})

    assert network.get("http://news.example/a") is Outcome.PRIVATE
    assert network.sent == []


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_the_request_goes_to_the_address_that_was_checked_under_its_own_name(address):
    network = Network({"news.example": [address]})

    assert network.get("https://news.example:8443/a?b=1") == b"hello"

    request = network.sent[-1]
    assert (request.url.host, request.url.port, request.url.raw_path) == (address, 8443, b"/a?b=1")
    assert (request.headers["Host"], request.extensions["sni_hostname"]) == ("news.example:8443", "news.example")


@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
@pytest.mark.parametrize("target", ["http://10.0.0.5/admin", "http://[::1]/", "http://inside.example/"])
def test_a_redirect_into_a_private_range_is_not_followed(path, target):
    network = Network({"news.example": [PUBLIC], "inside.example": ["192.168.0.9"]}, {path: target})

    assert network.get("http://news.example/a", named=["http://news.example/a"]) is Outcome.PRIVATE
    assert network.hosts() == {PUBLIC}


@pytest.mark.parametrize("target", ["file:///etc/hosts", "ftp://news.example/", "http://me:secret@news.example/"])
def test_a_redirect_to_anything_but_a_plain_web_address_is_not_followed(target):
    network = Network({"news.example": [PUBLIC]}, {"/a": target})

    assert network.get("http://news.example/a") is Outcome.FAILED
    assert [request.url.path for request in network.sent] == ["/robots.txt", "/a"]


def test_a_name_that_turns_private_after_robots_txt_is_caught():
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    network = Network({"news.example": lambda: next(answers)})

    assert network.get("http://news.example/a") is Outcome.PRIVATE
    assert network.hosts() == {PUBLIC}


def test_naming_an_address_opens_only_that_host_and_port():
    network = Network({"wiki": ["10.0.0.5"], "other": ["10.0.0.5"]})

    assert network.get("http://wiki:8888/a", named=["http://wiki:8888/search"]) == b"hello"
    assert network.get("https://wiki/a", named=["http://wiki/"]) == b"hello"
    assert network.get("http://wiki:6379/", named=["http://wiki:8888/search"]) is Outcome.PRIVATE
    assert network.get("http://other:8888/", named=["http://wiki:8888/search"]) is Outcome.PRIVATE


def test_an_allowed_host_is_open_on_every_port():
    assert Network({"wiki": ["10.0.0.5"]}).get("http://wiki:6000/a", allowed=["wiki"]) == b"hello"


def test_the_next_address_is_tried_when_the_first_cannot_be_reached():
    network = Network({"news.example": ["2606:2800:220:1::1", PUBLIC]}, unreachable=["2606:2800:220:1::1"])

    assert network.get("http://news.example/a") == b"hello"
