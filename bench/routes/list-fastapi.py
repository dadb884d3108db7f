# Prints the routes of mealie as FastAPI holds them. Run it in mealie, with its dependencies installed.
from fastapi.routing import APIRoute

from mealie.app import app

for line in sorted(
    {f"{method} {route.path}" for route in app.routes if isinstance(route, APIRoute) for method in route.methods}
):
    print(line)
