"""Small random changes to JSON values and to bytes."""

import copy

ODD = [
    *(None, True, 0, -1, 1, 5, 6, 99, 2**31, 2**63, 10**30, 0.5, 1e308),
    *("", " ", "0", "{0}", "{99}", "{", "\x00", "\x1b[2J", "é\u200b", "\ud800", "x" * 300, "duck:0", "../.."),
    *([], [[]], [None], [0] * 7, {}, {"type": "ended", "winners": [9]}, {"type": "played"}),
]
TOKENS = [
    *(
        b"\x00",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\r",
        b"\n",
        b'"',
        b"\\",
        b"'''",
        b"%",
        b"%00",
        b"#",
        b"?",
        b"=",
        b".",
    ),
    *(
        b"[" * 70,
        b"{",
        b"}",
        b"]",
        b",",
        b"9" * 30,
        b"-1",
        b"1e999",
        b"nan",
        b"a." * 50,
        b" " * 50,
        b"://",
        b"@",
    ),
]


def mutated_value(value, random):
    """A copy in which one or two parts are dropped, repeated, or replaced by an odd or a neighbouring one."""
    root = [copy.deepcopy(value)]
    for _ in range(random.choice((1, 1, 2))):
        places = list(_places(root))
        holder, key = random.choice(places)
        other, other_key = random.choice(places)
        match random.randrange(6):
            case 0 if holder is not root:
                del holder[key]
            case 1 if holder is not root and isinstance(holder, list):
                holder.insert(key, copy.deepcopy(holder[key]))
            case 2:
                holder[key] = copy.deepcopy(other[other_key])
            case 3 if type(holder[key]) is int:
                holder[key] += random.choice((-2, -1, 1, 2))
            case _:
                holder[key] = copy.deepcopy(random.choice(ODD))
    return root[0]


def _places(holder):
    for key in range(len(holder)) if isinstance(holder, list) else holder:
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from _places(holder[key])


def mutated_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 4))):
        at, length = random.randint(0, len(data)), random.choice((0, 1, 1, 3, 40))
        source = random.randint(0, len(data))
        data[at : at + length] = random.choice(
            (
                b"",
                random.randbytes(1),
                random.choice(TOKENS),
                data[source : source + length],
                b"%d" % random.randrange(12),
            )
        )
    return bytes(data)
