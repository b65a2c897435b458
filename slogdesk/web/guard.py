"""Keeps addresses that strangers supply away from the user's own machine and network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from slogdesk.web.plan import Dropped, Outcome

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, and reach whatever it reaches.
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if inner is not None:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


class GuardedTransport(httpx.AsyncBaseTransport):
    """Resolves each request's host once, checks the answer, and connects to the very address that it checked.

    Every request passes through here, so redirects, robots.txt and feed entries need no checks of their own.
    """

    def __init__(
        self,
        named: Iterable[httpx.URL],
        allowed_hosts: Iterable[str],
        inner: httpx.AsyncBaseTransport | None = None,
        resolver: Resolver = resolve,
    ) -> None:
        # Naming a search server on localhost must not open the machine's other ports to that server's results.
        self._named = {(url.host, url.port) for url in named}
        self._allowed_hosts = set(allowed_hosts)
        # Connections are pooled by address, so one kept alive could serve a second name whose certificate no one saw.
        self._inner = inner or httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._resolver = resolver

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        *others, last = addresses = await self._resolver(url.raw_host.decode("ascii"))
        if (url.host, url.port) not in self._named and url.host not in self._allowed_hosts:
            for address in addresses:
                if not is_public(ip_address(address)):
                    raise Dropped(Outcome.PRIVATE, f"{url.host} is at {address}; allow that host to fetch from it")
        for address in others:
            try:
                return await self._send(request, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue  # A host often has an IPv6 address that this network cannot reach.
        return await self._send(request, last)

    async def aclose(self) -> None:
        await self._inner.aclose()

    async def _send(self, request: httpx.Request, address: str) -> httpx.Response:
        # The Host header and the name that the certificate must match stay those of the original request.
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode("ascii")},
        )
        return await self._inner.handle_async_request(pinned)
