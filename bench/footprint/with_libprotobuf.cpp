// with_tfmem.cpp, on generated code.

#include "tensorflow/core/framework/allocation_description.pb.h"

int main(int argc, char** argv) {
  tensorflow::AllocationDescription tensor;
  tensor.set_requested_bytes(argc);
  tensor.set_allocator_name(argv[0]);
  tensorflow::AllocationDescription back;
  return back.ParseFromString(tensor.SerializeAsString()) && back.requested_bytes() == argc ? 0 : 1;
}
