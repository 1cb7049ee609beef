"""Headless Chromium, driven through its DevTools pipe."""

import json
import os
import subprocess


class Browser:
    def __init__(self, profile):
        commands, replies = os.pipe(), os.pipe()
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,1000"]
        flags += ["--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--disable-background-networking", "--disable-component-update"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null', "chromium", *flags],
            stdin=commands[0],
            stdout=replies[1],
            stderr=subprocess.DEVNULL,
        )
        os.close(commands[0])
        os.close(replies[1])
        self.commands, self.replies = commands[1], replies[0]
        self.unread, self.session, self.faults, self.requests = b"", {}, [], []
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in "Runtime", "Log", "Network", "Page":
            self.send(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        is_error = message.get("params", {}).get("entry", {}).get("level") == "error"
        if is_error or message.get("method") == "Runtime.exceptionThrown":
            self.faults.append(message["params"])
        if message.get("method") == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def value(self, expression):
        reply = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait_for_scene(self):
        self.value("""(async () => {
            for (let i = 0; document.body.dataset.ready !== 'true'; i++) {
                if (i === 3000) throw new Error('no scene is on show');
                await new Promise(done => setTimeout(done, 10));
            }})()""")

    def open(self, path):
        self.send("Page.navigate", url=path.as_uri())
        while self.receive().get("method") != "Page.loadEventFired":
            pass
        self.wait_for_scene()

    def choose(self, control, value):
        self.value(f"""byId('{control}').value = {json.dumps(value)};
            for (const kind of ['input', 'change'])
                byId('{control}').dispatchEvent(new Event(kind))""")
        self.wait_for_scene()

    def drag(self, selector, dx=0, dy=0):
        """From the element's middle."""
        x, y = self.value(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: 'center'}});
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]}}""")
        for kind, share in ("mousePressed", 0), ("mouseMoved", 1), ("mouseReleased", 1):
            place = {"x": x + share * dx, "y": y + share * dy}
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.wait()
        os.close(self.commands)
        os.close(self.replies)
