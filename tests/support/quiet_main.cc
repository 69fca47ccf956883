// The catalog logs each refusal, and these tests provoke thousands.
#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

int main(int argc, char** argv) {
  spdlog::set_level(spdlog::level::off);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
