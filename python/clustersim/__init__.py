"""Runs asyncio programs on clustersim's simulated hosts."""

from .ambient import RealWorldError
from .connection import Connection, ConnectionClosed, Message
from .host import Host, current_host
from .system import Setup, System

__all__ = ["Connection", "ConnectionClosed", "Host", "Message", "RealWorldError", "Setup", "System", "current_host"]
