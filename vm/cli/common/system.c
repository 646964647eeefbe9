#define _XOPEN_SOURCE 700

#include "cli/common/system.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

// Holds back interrupts, and gives the mask to put back.
static sigset_t hold_interrupts() {
  sigset_t interrupts, before;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  sigprocmask(SIG_BLOCK, &interrupts, &before);
  return before;
}

void system_start() {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

// ---- Files ----

char *system_real_path(const char *path) { return realpath(path, nullptr); }

bool system_is_plain_file(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool path_leads_to(const char *path, const struct stat *file) {
  struct stat found;
  return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}

bool system_is_same_file(const char *path, const char *other) {
  struct stat file;
  return stat(other, &file) == 0 && path_leads_to(path, &file);
}

bool system_is_file_of(const char *path, FILE *stream) {
  struct stat file;
  return fstat(fileno(stream), &file) == 0 && path_leads_to(path, &file);
}

static bool write_all(int file, const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t written = write(file, bytes, size);
    if (written < 0) return false;
    bytes += written;
    size -= (size_t)written;
  }
  return true;
}

// The new contents reach the disk under another name, in the same folder, and then take this one.
static bool write_and_rename(const char *path, mode_t mode, const void *bytes, size_t size) {
  static const char pattern[] = ".mt-XXXXXX";
  const char *slash = strrchr(path, '/');
  size_t folder_size = slash ? (size_t)(slash - path) + 1 : 0;
  char *draft = malloc(folder_size + sizeof pattern);
  if (!draft) return false;
  memcpy(draft, path, folder_size);
  memcpy(draft + folder_size, pattern, sizeof pattern);

  sigset_t before = hold_interrupts();
  int file = mkstemp(draft);
  bool done = file >= 0;
  if (done) {
    fchmod(file, mode); // Some file systems have no modes.
    done = write_all(file, bytes, size) && fsync(file) == 0;
    done = close(file) == 0 && done && rename(draft, path) == 0;
    if (!done) unlink(draft);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  free(draft);
  return done;
}

bool system_replace_file(const char *path, const void *bytes, size_t size) {
  struct stat old;
  if (stat(path, &old) != 0) {
    mode_t mask = umask(0);
    umask(mask);
    return write_and_rename(path, 0666 & ~mask, bytes, size);
  }
  if (!S_ISREG(old.st_mode)) {
    int file = open(path, O_WRONLY);
    if (file < 0) return false;
    bool written = write_all(file, bytes, size);
    return close(file) == 0 && written;
  }
  char *target = system_real_path(path); // A link stays a link.
  bool done = target && write_and_rename(target, old.st_mode & 0777, bytes, size);
  free(target);
  return done;
}

// ---- The terminal ----

bool system_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

Character system_first_character(const char *text, size_t size) {
  unsigned char first = (unsigned char)text[0];
  if (first < 0x80) return (Character){1, first, first >= ' ' && first != 0x7f ? 1 : -1};

  // Loading a locale is slow, and most runs never come here.
  if (MB_CUR_MAX == 1) setlocale(LC_CTYPE, "C.UTF-8");
  wchar_t code;
  mbstate_t state = {};
  size_t used = mbrtowc(&code, text, size, &state);
  if (used > size) return (Character){1, -1, -1};
  return (Character){used, (int32_t)code, wcwidth(code)};
}

// ---- Time and signals ----

static volatile sig_atomic_t interrupt;
static mt_vm *_Atomic vm_to_stop;

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double system_clock() { return read_clock(CLOCK_MONOTONIC); }

void system_sleep_until(double time) {
  // Interrupts get in only during `pselect`, so none is missed between the test and the sleep.
  sigset_t before = hold_interrupts();
  while (!interrupt) {
    double seconds = fmin(time - system_clock(), 86400);
    if (seconds <= 0) break;
    struct timespec span = {(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
    pselect(0, nullptr, nullptr, nullptr, &span, &before);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

static void on_interrupt(int number) {
  interrupt = number;
  mt_vm *vm = vm_to_stop;
  if (vm) mt_stop(vm);
}

void system_stop_on_interrupt(mt_vm *vm) {
  vm_to_stop = vm;
  // Without SA_RESTART, so that a write to a pipe that nobody reads gives up too.
  struct sigaction action = {.sa_handler = on_interrupt};
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool system_was_interrupted() { return interrupt != 0; }

bool system_forget_interrupt() {
  sigset_t before = hold_interrupts();
  if (interrupt == SIGINT) interrupt = 0;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return !interrupt;
}

void system_pass_on_interrupt() {
  if (!interrupt) return;
  signal(interrupt, SIG_DFL);
  raise(interrupt);
}

// ---- Sampling ----

static mt_vm *_Atomic vm_to_sample;

double system_processor_clock() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

static void on_tick(int) {
  mt_vm *vm = vm_to_sample;
  if (vm) mt_request_sample(vm);
}

void system_start_sampling() {
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, nullptr);
  struct timeval period = {.tv_usec = 1000};
  setitimer(ITIMER_PROF, &(struct itimerval){period, period}, nullptr);
}

void system_stop_sampling() { setitimer(ITIMER_PROF, &(struct itimerval){}, nullptr); }

void system_sample(mt_vm *vm) { vm_to_sample = vm; }
