"""MLServer in one process, with metrics and logs off, reading tensors without its codecs."""

import asyncio
import sys

import joblib
import sklearn
import uvloop
from common import ShotEncoder
from mlserver import MLModel, MLServer, ModelSettings, Settings
from mlserver.types import InferenceRequest, InferenceResponse, ResponseOutput


class Peer(MLModel):
    async def load(self) -> bool:
        sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
        self._model, self._encode = joblib.load("models.joblib")[self.name], ShotEncoder()
        return True

    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        columns = {tensor.name: tensor.data.root for tensor in payload.inputs}
        chances = self._model.predict_proba(columns.get("text") or self._encode(columns))[:, ::-1]
        data, shape = chances.ravel().tolist(), list(chances.shape)
        output = ResponseOutput(name="probabilities", shape=shape, datatype="FP64", data=data)
        return InferenceResponse(model_name=self.name, outputs=[output])


async def main() -> None:
    port = int(sys.argv[1])
    settings = Settings(
        host="127.0.0.1",
        http_port=port,
        grpc_port=0,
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
