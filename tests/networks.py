"""Seeded random integer networks that use every feature of the format."""

import random
from dataclasses import replace

from crc_model.integer import (
    Argmax,
    Edge,
    FrameNode,
    Identity,
    Input,
    IntegerNetwork,
    Node,
    ProductNode,
    Saturate,
    Stream,
    Thresholds,
)


def random_network(seed, *, classifier=None, wide=False):
    rng = random.Random(seed)
    classifier = rng.random() < 0.4 if classifier is None else classifier
    inputs = []
    for _ in range(rng.randint(1, 3)):
        field = Input(40 if wide else rng.randint(1, 7), rng.random() < 0.5)
        inputs.append(Input(field.width, field.signed, rng.randint(*field.range)))
    hidden, outputs = rng.randint(1, 7), rng.randint(2, 5) if classifier else rng.randint(1, 3)
    serial = classifier and rng.random() < 0.6
    stairs = [_staircase(rng) for _ in range(hidden)]
    stairs += [_staircase(rng) if rng.random() < 0.3 else Identity() for _ in range(outputs)]
    first, readable = len(inputs), len(inputs) + hidden + (0 if serial else outputs)
    bounded = [first + i for i, s in enumerate(stairs) if not isinstance(s, Identity)]

    nodes = []
    for signal, steps in enumerate(stairs, first):
        edges = []
        for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 5, 9])):
            source, delay = rng.randrange(min(signal, readable)), rng.choice([0, 0, 0, 1, 2, 4])
            loops = [each for each in bounded if each < readable]
            if loops and rng.random() < 0.25:
                source, delay = rng.choice(loops), rng.randint(1, 3)
            weight = rng.choice([1, -1, 1, 2, -4, 5, rng.randint(-40, 40)]) << (30 if wide else 0)
            edges.append(Edge(source, weight, delay, rng.choice([0, 0, 1, 2, 5])))
        if signal in bounded and signal < readable and rng.random() < 0.3:  # a leak
            edges += [Edge(signal, 1, 1), Edge(signal, -1, 1, rng.randint(1, 3))]
        bias, start = rng.choice([0, rng.randint(-60, 60)]), rng.choice([0, rng.randint(-9, 9)])
        nodes.append(Node(tuple(edges), bias, steps, start))
    head = tuple(range(first + hidden, first + hidden + outputs))
    return IntegerNetwork(
        tuple(inputs),
        tuple(nodes),
        Argmax(head, 14 if serial else 1) if classifier else Stream(head),
    )


def product_network(seed):
    """One in which some nodes are products or squares, truncated or exact, on loops or not."""
    network, rng = random_network(seed, wide=seed % 20 == 19), random.Random(-seed)
    nodes = list(network.nodes)
    for at, node in rng.sample([*enumerate(nodes)], min(3, len(nodes))):
        edges = [replace(edge, weight=1) for edge in node.edges[: rng.choice([2, 2, 4])]]
        if len(edges) % 2 or rng.random() < 0.3:
            edges = [each for edge in edges[:2] for each in (edge, edge)]
        cut = rng.choice([0, 0, 1, 2, 3, 4, 7, 12])
        nodes[at] = ProductNode(tuple(edges), node.bias, node.staircase, node.start, cut=cut)
    return replace(network, nodes=tuple(nodes))


def sequence_network(seed, *, wide=False):
    """One with a result for each sequence: a class, with scores or not, or values.

    Three in four have frame nodes, among which plain ones may stand.
    """
    network, rng = random_network(seed, classifier=True, wide=wide), random.Random(-seed)
    outputs, least = network.head.outputs, network.head.min_length
    head = rng.choice(
        [
            network.head,
            Argmax(outputs, least, scores=True),
            Stream(outputs, results="sequence", min_length=least),
        ]
    )
    if seed % 4 == 3:
        return replace(network, head=head)
    seeds = {*outputs, *(at for at, _ in network.numbered_nodes() if rng.random() < 0.2)}
    nodes = [
        FrameNode(node.edges, node.bias, node.staircase, node.start)
        if seeds.intersection(network.ancestors([at]))
        else node
        for at, node in network.numbered_nodes()
    ]
    return IntegerNetwork(network.inputs, tuple(nodes), head, rng.choice([1, 2, 3, 4, 5, 17]))


def stream_network(seed):
    """Values, classes or a slicer by sample, perhaps with a stride, scores or a long delay."""
    network, rng = random_network(seed, classifier=True), random.Random(-seed)
    nodes, outputs = network.nodes, network.head.outputs
    if seed % 4 == 1:
        far = Edge(rng.randrange(network.size), 3, rng.randint(33, 70))
        nodes += (Node((Edge(outputs[0], 1), far, Edge(0, 1, rng.randint(0, 40)))),)
        outputs = (*outputs[1:], network.size)
    if seed % 3 == 0:
        signal, first = outputs[-1], len(network.inputs) + len(nodes)
        lines = [(rng.randint(-3, 3), rng.randint(-40, 40)) for _ in outputs]
        nodes += tuple(Node((Edge(signal, slope),), bias) for slope, bias in lines)
        outputs = tuple(range(first, first + len(lines)))
    stride = rng.choice([1, 1, 2, 4])
    timing = {"results": "sample", "stride": stride, "phase": rng.randrange(stride)}
    head = Argmax(outputs, scores=rng.random() < 0.3, **timing)
    return IntegerNetwork(
        network.inputs, nodes, Stream(outputs, **timing) if seed % 6 == 5 else head
    )


def counting_network(seed, counters=4):
    """Steps on a sum of far taps, some of them muted, each counted and narrowed for a readout."""
    rng, nodes = random.Random(seed), []
    frame = rng.choice([1, 1, 2])
    kind, flag = FrameNode if frame > 1 else Node, Saturate(0, 0, 1)

    def add(*fields):
        nodes.append(kind(*fields))
        return len(nodes)

    def count(step):
        ceiling = Saturate(0, 0, rng.choice([1, 4, 7, 10, 31]))
        return add((Edge(step, 1), Edge(len(nodes) + 1, 1, 1)), 0, ceiling)

    delays = rng.randint(0, 2), rng.randint(3, 9), rng.randint(10, 44) // frame
    total = add(tuple(Edge(0, rng.choice([1, -1, 2]), delay) for delay in delays), -9)
    clock = count(add((), 1, flag))
    flags = [add((Edge(clock, sign),), 1 - sign * rng.randint(1, 7), flag) for sign in (1, -1)]
    features = []
    for _ in range(counters):
        mutes = [Edge(each, -rng.choice([9, 512, 512])) for each in flags if rng.random() < 0.4]
        step = add((Edge(total, rng.choice([1, -1])), *mutes), rng.randint(-20, 20), flag)
        edge = Edge(count(step), 1, rng.choice([0, 0, 0, 1]), rng.randint(0, 2))
        features.append(add((edge,), -rng.randint(0, 2), Saturate(0, 0, rng.choice([3, 7, 28]))))
    scores = [add(tuple(Edge(each, rng.randint(-5, 5)) for each in features)) for _ in range(3)]
    head = Argmax(tuple(scores), rng.choice([1, 5, 5]), scores=True)
    return IntegerNetwork((Input(5, start=rng.randrange(32)),), tuple(nodes), head, frame)


def _staircase(rng):
    low = rng.choice([0, -8, rng.randint(-20, 20)])
    match rng.randrange(6):
        case 0:
            return Identity()
        case 1 | 2:
            return Saturate(
                rng.randint(0, 4), low, low + rng.choice([0, 15, 16, rng.randint(1, 300)])
            )
        case 3:  # evenly spaced, perhaps by a power of two
            first, step = rng.randint(-50, 10), rng.choice([1, 2, 3, 8])
            return Thresholds(low, tuple(first + step * i for i in range(rng.randint(0, 15))))
        case _:  # uneven, with repeats, and some beyond the sum's reach
            spread, grid = rng.choice([6, 40, 3000]), rng.choice([1, 4])
            edges = (grid * rng.randint(-spread, spread) + 1 for _ in range(rng.randint(1, 30)))
            return Thresholds(low, tuple(sorted(edges)))
