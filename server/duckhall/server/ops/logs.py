"""Structured logs on standard error: key=value on a terminal, and JSON lines anywhere else."""

import logging
import sys

import structlog
from structlog import processors
from structlog.stdlib import ProcessorFormatter
from structlog.typing import Processor


def configure_logs(level: str) -> None:
    # Tracebacks are plain text, since any that showed local variables would show seeds and tokens.
    shared: list[Processor] = [
        processors.add_log_level,
        processors.TimeStamper("iso"),
        processors.format_exc_info,
    ]
    order = ["timestamp", "level", "event"]
    render = (
        processors.KeyValueRenderer(key_order=order) if sys.stderr.isatty() else processors.JSONRenderer()
    )
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(ProcessorFormatter(processor=render, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
