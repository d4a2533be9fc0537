// gridlens with other libraries linked in, so that `bench` times them in the same run.
#include "app/commands.hpp"
#include "app/peers/peers.hpp"

int main(int argc, char** argv) {
  return gridlens::run_command_line(argc, argv, gridlens::peers());
}
