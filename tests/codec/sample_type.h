#pragma once

namespace google::protobuf {
class Descriptor;
}

namespace gluepot::codec {

// A message with the kinds of member that are rare in the API:
// Blob (bytes) = 1, Real (double) = 2, Reals (doubles) = 3, Longs (int64s) = 4.
const google::protobuf::Descriptor& SampleType();

}  // namespace gluepot::codec
