#include "app/commands/commands.hpp"

int main(int argc, char** argv) { return gridlens::run_command_line(argc, argv); }
