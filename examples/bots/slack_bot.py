"""A Slack bot with a listener of its own: SLACK_BOT_TOKEN=... SLACK_APP_TOKEN=... python ..."""

from slack_bolt import App, Say
from slack_bolt.adapter.socket_mode import SocketModeHandler

from sail_core.bots.slack import attach

app = App()
attach(app)


@app.message("ping")
def ping(say: Say) -> None:
    say("pong")


if __name__ == "__main__":
    SocketModeHandler(app).start()  # type: ignore[no-untyped-call]
