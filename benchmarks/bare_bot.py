"""The yardstick: a vote's calls with slack-bolt and openai alone. It stores and checks nothing.

Its prompts and schemas are those that MAGI sent for QUESTION, which it reads from its stdin.
"""

import asyncio
import json
import os
import sys

import aiohttp
import httpx2
import openai
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from bot.chat.cards import Colour

UNITS = ("melchior", "balthasar", "casper")
QUESTION = "Move the stand-up to ten?"


def card(text, colour):
    def section(text):
        return [{"type": "section", "text": {"type": "plain_text", "text": text}}]

    bars = [{"color": f"#{colour.value:06X}", "fallback": u, "blocks": section(u)} for u in UNITS]
    return {"text": text, "blocks": section(text), "attachments": bars}


async def ask(model, request, question):
    messages = [
        {"role": each["role"], "content": each["content"].replace(QUESTION, question)}
        for each in request["messages"]
    ]
    completion = await model.chat.completions.create(**request | {"messages": messages})
    return json.loads(completion.choices[0].message.content)


async def vote(slack, model, requests, channel, question):
    posted, _, *opinions = await asyncio.gather(
        slack.chat_postMessage(channel=channel, **card(question, Colour.AMBER)),
        *(ask(model, requests[name], question) for name in ("clerk", *UNITS)),
    )

    async def show_verdict():
        await slack.chat_update(channel=channel, ts=posted["ts"], **card(question, Colour.BLUE))
        for opinion in opinions:
            await slack.chat_postMessage(
                channel=channel, thread_ts=posted["ts"], text=opinion["reason"]
            )

    summing = ask(model, requests["summing_up"], question)
    _, summing_up = await asyncio.gather(show_verdict(), summing)
    advised = card(f"{question}\n{summing_up['advice']}", Colour.BLUE)
    await slack.chat_update(channel=channel, ts=posted["ts"], **advised)


async def main(requests):
    env = os.environ
    token = env.pop("SLACK_BOT_TOKEN")  # or Bolt warns that it has it twice
    model = openai.AsyncOpenAI(
        base_url=env["MAGI_BASE_URL"],
        api_key=env["MAGI_API_KEY"],
        http_client=openai.DefaultAioHttpClient(
            limits=httpx2.Limits(max_connections=0), trust_env=False
        ),
    )
    slack = AsyncWebClient(token, env["MAGI_SLACK_API_URL"], session=aiohttp.ClientSession())
    app = AsyncApp(client=slack, request_verification_enabled=False)

    @app.command("/magi")
    async def magi(ack, command):
        await ack()
        await vote(slack, model, requests, command["channel_id"], command["text"])

    await AsyncSocketModeHandler(app, env["SLACK_APP_TOKEN"]).start_async()


if __name__ == "__main__":
    asyncio.run(main(json.load(sys.stdin)))
