"""MLServer in one process, with metrics and logs off, reading tensors without its codecs."""

import asyncio
import socket
import sys
from pathlib import Path

import joblib
import sklearn
import uvloop
from common import ShotEncoder
from mlserver import MLModel, MLServer, ModelSettings, Settings
from mlserver.types import InferenceRequest, InferenceResponse, ResponseOutput


class Peer(MLModel):
    async def load(self) -> bool:
        sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
        self._models, self._encode = joblib.load("models.joblib"), ShotEncoder()
        return True

    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        columns = {tensor.name: tensor.data.root for tensor in payload.inputs}
        model = self._models[self.name if columns.keys() & {"text", "player"} else "unnamed_shot"]
        chances = model.predict_proba(columns.get("text") or self._encode(columns))[:, ::-1]
        data, shape = chances.ravel().tolist(), list(chances.shape)
        output = ResponseOutput(name="probabilities", shape=shape, datatype="FP64", data=data)
        return InferenceResponse(model_name=self.name, outputs=[output])


async def main() -> None:
    port = int(sys.argv[1])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        grpc_port = listener.getsockname()[1]
    Path("grpc-port").write_text(str(grpc_port))
    settings = Settings(
        host="127.0.0.1",
        http_port=port,
        grpc_port=grpc_port,
        metrics_endpoint=None,
        parallel_workers=0,
        debug=False,
    )
    await MLServer(settings).start(
        [ModelSettings(name=name, implementation=Peer) for name in ("shot", "review")]
    )


if __name__ == "__main__":
    uvloop.install()
    asyncio.run(main())
