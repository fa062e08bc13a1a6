"""The yardstick: a vote's calls with slack-bolt and openai alone. It stores and checks nothing."""

import asyncio
import json
import os

import aiohttp
import httpx2
import openai
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from bot.chat.cards import Colour

UNITS = ("MELCHIOR", "BALTHASAR", "CASPER")


def card(text, colour):
    def section(text):
        return [{"type": "section", "text": {"type": "plain_text", "text": text}}]

    bars = [{"color": f"#{colour.value:06X}", "fallback": u, "blocks": section(u)} for u in UNITS]
    return {"text": text, "blocks": section(text), "attachments": bars}


async def ask(model, who, purpose, question):
    schema = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
    completion = await model.chat.completions.create(
        model=os.environ["MAGI_MODEL"],
        messages=[
            {"role": "system", "content": f"You are {who}."},
            {"role": "user", "content": question},
        ],
        response_format={"type": "json_schema", "json_schema": {"name": purpose, "schema": schema}},
    )
    return json.loads(completion.choices[0].message.content)


async def vote(slack, model, channel, question):
    posted, _, *opinions = await asyncio.gather(
        slack.chat_postMessage(channel=channel, **card(question, Colour.AMBER)),
        ask(model, "the clerk", "clerk", question),
        *(ask(model, unit, "opinion", question) for unit in UNITS),
    )

    async def show_verdict():
        await slack.chat_update(channel=channel, ts=posted["ts"], **card(question, Colour.BLUE))
        for opinion in opinions:
            await slack.chat_postMessage(
                channel=channel, thread_ts=posted["ts"], text=opinion["reason"]
            )

    count = f"{question}\n<verdict>\nAPPROVE\n</verdict>\n{json.dumps(opinions)}"
    _, summing_up = await asyncio.gather(
        show_verdict(), ask(model, "the clerk", "summing_up", count)
    )
    advised = card(f"{question}\n{summing_up['advice']}", Colour.BLUE)
    await slack.chat_update(channel=channel, ts=posted["ts"], **advised)


async def main():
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
        await vote(slack, model, command["channel_id"], command["text"])

    await AsyncSocketModeHandler(app, env["SLACK_APP_TOKEN"]).start_async()


if __name__ == "__main__":
    asyncio.run(main())
