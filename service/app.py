from hitormiss.service.application import Application
from hitormiss.service.routes import inference_protocol, pages, reviews, search, shots, status
from hitormiss.service.settings import Settings


def create_app(settings: Settings) -> Application:
    """The service, with its models loaded. A missing or damaged model file raises UserError."""
    app = Application(settings)
    for routes in (shots, reviews, search, status, inference_protocol, pages):
        routes.add_to(app)
    return app
