"""Calls in both directions, a line of JSON each. Either side may call while it waits for an answer."""

import json
import signal
import threading

from .wire import decode, encode


class Channel:
    current = None

    def __init__(self, reader, writer, seconds=0):
        self.reader, self.writer, self.seconds = reader, writer, seconds
        self.methods = {}
        # A plugin may warn, or read a variable, from a thread of its own.
        self.asking = threading.RLock()
        Channel.current = self

    def serve(self):
        """Answers calls, and gives the first message that is none; None when Playhead has gone."""
        for line in iter(self.reader.readline, b""):
            message = json.loads(line)
            if message[0] != "call":
                return message
            self.send(self.answer(message[1], decode(message[2])))
        return None

    def answer(self, method, parameters):
        # Playhead is blocked meanwhile. The signal ends this process, whatever a plugin is stuck in.
        outer = signal.alarm(self.seconds) if self.seconds else 0
        try:
            return ["result", encode(self.methods[method](**parameters))]
        except Exception as error:
            kind = "undefined" if "Undefined" in type(error).__name__ else "failed"
            return ["error", kind, describe(error)]
        finally:
            signal.alarm(outer)

    def send(self, message):
        self.writer.write(json.dumps(message).encode() + b"\n")
        self.writer.flush()

    def close(self):
        self.reader.close()
        self.writer.close()


def describe(error):
    text = str(error)
    return text if text and not isinstance(error, KeyError) else f"{type(error).__name__}: {text}"


def ask(method, **parameters):
    """Calls Playhead."""
    from ansible.errors import AnsibleConnectionFailure, AnsibleError

    channel = Channel.current
    with channel.asking:
        channel.send(["call", method, encode(parameters)])
        message = channel.serve()
    if message is None:
        raise SystemExit
    if message[0] == "result":
        return decode(message[1])
    raise (AnsibleConnectionFailure if message[1] == "unreachable" else AnsibleError)(message[2])
