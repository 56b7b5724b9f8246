"""A real Redis Cluster of three shards on loopback."""

from contextlib import ExitStack

from redis import RedisCluster
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from tests.rigs.redis import RedisProcess, free_port
from tests.rigs.waiting import wait_for

SHARDS = 3


def cluster(node, *words):
    return node.client.execute_command("CLUSTER", *words)


class ClusterProcess(ExitStack):
    """With `replica`, the first shard has one. Keywords are settings of every node."""

    def __init__(self, replica=False, **settings):
        super().__init__()
        self._size = SHARDS + replica
        self._settings = {"cluster_enabled": "yes", "repl_diskless_sync_delay": 0, **settings}

    def __enter__(self):
        with ExitStack() as stack:
            self.nodes = [
                stack.enter_context(RedisProcess(cluster_port=free_port(), **self._settings))
                for _ in range(self._size)
            ]
            self._form()
            self.push(stack.pop_all())
        return self

    def _form(self):
        for number, node in enumerate(self.nodes):
            cluster(node, "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(self.nodes[:SHARDS]):
            first, end = (REDIS_CLUSTER_HASH_SLOTS * share // SHARDS for share in (number, number + 1))
            cluster(node, "ADDSLOTSRANGE", first, end - 1)
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                cluster(node, "MEET", "127.0.0.1", other.port, other.settings["cluster_port"])
        self._settle(lambda node: b"cluster_state:ok" in cluster(node, "INFO"))
        self._settle(lambda node: b"handshake" not in cluster(node, "NODES"))
        for replica in self.nodes[SHARDS:]:
            cluster(replica, "REPLICATE", cluster(self.nodes[0], "MYID"))
            self._settle(lambda node: b"slave" in cluster(node, "NODES"))
            wait_for(lambda node=replica: node.client.info()["master_link_status"] == "up")

    def _settle(self, holds):
        wait_for(lambda: all(map(holds, self.nodes)))

    @property
    def url(self):
        return self.nodes[0].url

    def client(self):
        return self.enter_context(RedisCluster("127.0.0.1", self.nodes[1].port))

    def remove(self, node, heir):
        """Drop a shard's keys and give its slots to another. The node lives on, outside the cluster."""
        name = cluster(node, "MYID")
        (slots,) = [
            (first, last) for first, last, owner, *_ in cluster(node, "SLOTS") if owner[1] == node.port
        ]
        node.client.flushall()
        cluster(node, "RESET", "HARD")
        self.nodes.remove(node)
        for other in self.nodes:
            cluster(other, "FORGET", name)
        cluster(heir, "ADDSLOTSRANGE", *slots)
        self._settle(lambda other: b"cluster_slots_ok:16384" in cluster(other, "INFO"))
        self._settle(lambda other: b"cluster_state:ok" in cluster(other, "INFO"))

    def migrate(self, keys, target):
        """Move the slots of these keys to one node. It yields the name of each stage as it is reached.

        Moves in several directions at once would race in the cluster's gossip, and could orphan a slot.
        """
        by_port, sources = {node.port: node for node in self.nodes}, {}
        for first, last, owner, *_ in cluster(target, "SLOTS"):
            if owner[1] != target.port:
                sources |= {slot: by_port[owner[1]] for slot in map(key_slot, keys) if first <= slot <= last}
        for slot, source in sources.items():
            cluster(target, "SETSLOT", slot, "IMPORTING", cluster(source, "MYID"))
            cluster(source, "SETSLOT", slot, "MIGRATING", cluster(target, "MYID"))
        yield "begun"
        for slot, source in sources.items():
            if held := cluster(source, "GETKEYSINSLOT", slot, 1000):
                source.client.migrate("127.0.0.1", target.port, held, 0, 10_000)
        yield "keys moved"
        for slot, source in sources.items():
            for node in dict.fromkeys([target, source, *self.nodes[:SHARDS]]):
                cluster(node, "SETSLOT", slot, "NODE", cluster(target, "MYID"))
        wait_for(lambda: len({_epochs(node) for node in self.nodes}) == 1)
        yield "done"


def _epochs(node):
    return frozenset((line.split()[0], line.split()[6]) for line in cluster(node, "NODES").splitlines())
