// Runs one step through TensorFlow's C API, and reads its trace from a TF_Buffer. It needs
// TensorFlow's header and library, so CMake leaves it out:
//
//   g++ -std=c++20 -Iinclude examples/c_api/trace_step.cpp -ltensorflow

#include <tensorflow/c/c_api.h>

#include <iostream>
#include <memory>

#include <tfmem/binary.hpp>
#include <tfmem/messages/run_metadata.hpp>

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Runs a graph of one constant. TensorFlow fills `metadata` with a serialized RunMetadata.
void run_step(TF_Buffer* metadata, TF_Status* status) {
  const Owned<TF_Graph> graph(TF_NewGraph(), TF_DeleteGraph);
  const Owned<TF_Tensor> value(TF_AllocateTensor(TF_FLOAT, nullptr, 0, 4), TF_DeleteTensor);
  *static_cast<float*>(TF_TensorData(value.get())) = 1;
  TF_OperationDescription* constant = TF_NewOperation(graph.get(), "Const", "one");
  TF_SetAttrType(constant, "dtype", TF_FLOAT);
  TF_SetAttrTensor(constant, "value", value.get(), status);
  const TF_Output output{TF_FinishOperation(constant, status), 0};
  if (TF_GetCode(status) != TF_OK) return;

  const Owned<TF_SessionOptions> options(TF_NewSessionOptions(), TF_DeleteSessionOptions);
  TF_Session* session = TF_NewSession(graph.get(), options.get(), status);
  if (session == nullptr) return;
  // `trace_level: FULL_TRACE`. run_options.cpp shows how to encode this.
  const TF_Buffer run_options{"\x08\x03", 2, nullptr};
  TF_Tensor* result = nullptr;
  TF_SessionRun(session, &run_options, nullptr, nullptr, 0, &output, &result, 1, nullptr, 0,
                metadata, status);
  TF_DeleteTensor(result);
  TF_DeleteSession(session, Owned<TF_Status>(TF_NewStatus(), TF_DeleteStatus).get());
}

int main() {
  const Owned<TF_Status> status(TF_NewStatus(), TF_DeleteStatus);
  const Owned<TF_Buffer> buffer(TF_NewBuffer(), TF_DeleteBuffer);
  run_step(buffer.get(), status.get());
  if (TF_GetCode(status.get()) != TF_OK) {
    std::cerr << TF_Message(status.get()) << '\n';
    return 1;
  }

  const auto run = tfmem::decode<tfmem::RunMetadata>(tfmem::Bytes(buffer->data, buffer->length));
  if (!run) {
    std::cerr << run.error() << '\n';
    return 1;
  }
  if (!run->step_stats) return 1;
  for (const tfmem::DeviceStepStats& device : run->step_stats->dev_stats) {
    for (const tfmem::NodeExecStats& node : device.node_stats) {
      std::cout << device.device << ": " << node.node_name << '\n';
    }
  }
}
