"""A program that calls the HTTP API of a running bot with a token."""

import json
from contextlib import asynccontextmanager

from httpx2 import AsyncClient

from bot.api.site import build_site
from bot.server.listener import listening
from bot.web.site import add_panel
from core.locales import Language
from core.records import TERMINAL
from core.service.caller import Operator


class Program(AsyncClient):
    async def vote(self, question="Adopt a cat?", **fields):
        """Ask, wait, and return the decision."""
        accepted = await self.post("vote", json={"question": question, **fields})
        assert accepted.status_code == 202, accepted.text
        return await self.read("result", id=accepted.json()["id"], wait=30)

    async def read(self, path, **params):
        response = await self.get(path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    @asynccontextmanager
    async def events(self, after=None):
        """Yields an iterator of each frame with its event id."""

        async def frames(response):
            async for line in response.aiter_lines():
                if line.startswith("data: "):
                    frame = json.loads(line.removeprefix("data: "))
                elif line.startswith("id: "):
                    yield frame, line.removeprefix("id: ")

        headers = {"Last-Event-ID": after} if after else {}
        async with self.stream("GET", "events", headers=headers) as response:
            assert response.status_code == 200
            yield frames(response)


class Api:
    def __init__(self, magi, url):
        self.magi, self.url, self.programs = magi, url, []

    async def program(self, name="ci", scope=TERMINAL, owner="", admin=False):
        secret = await self.magi.tokens.create(Operator(scope=scope), name, owner, admin=admin)
        return self.client(secret)

    async def signed_in(self, person):
        visitor, link = self.browser(), await self.magi.sessions.new_link(Operator(person=person))
        await visitor.post("session", json={"link": link})
        return visitor

    def browser(self):
        """It has no token, and keeps cookies."""
        visitor = self.client("")
        del visitor.headers["Authorization"]
        return visitor

    def client(self, secret):
        program = Program(
            base_url=f"{self.url}/magi/api/",
            headers={"Authorization": f"Bearer {secret}"},
            timeout=60,
            verify=False,  # there is no TLS here, and loading certificates is slow
        )
        program.secret = secret
        self.programs.append(program)
        return program


@asynccontextmanager
async def serving_api(magi, chats=None):
    site = build_site(magi, Language.EN)
    add_panel(site, chats or {})
    async with listening(site, "127.0.0.1", 0) as port:
        api = Api(magi, f"http://127.0.0.1:{port}")
        try:
            yield api
        finally:
            await magi.context.watcher.stop()
            for program in api.programs:
                await program.aclose()
