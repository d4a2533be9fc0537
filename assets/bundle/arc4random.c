// What libexpat takes from glibc 2.36, for the systems that have 2.35.
#include <stdlib.h>
#include <sys/random.h>

__attribute__((visibility("hidden"))) void arc4random_buf(void* buffer, size_t length) {
  if (getrandom(buffer, length, 0) != (ssize_t)length) abort();
}
