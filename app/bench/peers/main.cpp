// gridlens with other libraries linked in, so that `bench` times them in the same run.
#include "app/bench/peers/peers.hpp"
#include "app/commands/commands.hpp"

int main(int argc, char** argv) {
  return gridlens::run_command_line(argc, argv, gridlens::peers());
}
