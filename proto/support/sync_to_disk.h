#pragma once

namespace gluepot {

// Returns once what was written to an open file or folder would outlast a power cut. Sets errno if it returns false.
bool SyncToDisk(int descriptor);

}  // namespace gluepot
