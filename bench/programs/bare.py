"""The least that lists a session's tasks with httpx and a pydantic model."""

import os
import sys

import httpx
from pydantic import BaseModel


class Task(BaseModel):
    id: int | str
    status: dict[str, object]


reply = httpx.post(
    f"{os.environ['IDA_DOMAIN']}{sys.argv[1]}/a2a/",
    headers={"Authorization": f"Bearer {os.environ['JWT_TOKEN']}"},
    json={"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {"contextId": sys.argv[2]}},
)
for task in reply.json()["result"]["tasks"]:
    print(Task.model_validate(task))
