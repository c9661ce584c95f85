"""A Matrix bot: MATRIX_SERVER=https://... MATRIX_TOKEN=... python matrix_bot.py"""

import asyncio
import os

from nio.client.async_client import AsyncClient

from sail_core.bots.matrix import attach

client = AsyncClient(os.environ["MATRIX_SERVER"])
client.access_token = os.environ["MATRIX_TOKEN"]
attach(client)


async def main() -> None:
    await client.whoami()
    await client.sync_forever(timeout=30_000, sync_filter={"room": {"timeline": {"limit": 100}}})


if __name__ == "__main__":
    asyncio.run(main())
