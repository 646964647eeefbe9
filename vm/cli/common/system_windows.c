// system.h for Windows 10 or later. Paths and arguments are UTF-8 because windows.rc asks for that.
#include "cli/common/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

// Gives false, for the caller to pass on.
static bool set_errno_from_windows() {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME: errno = ENOENT; break;
  case ERROR_ACCESS_DENIED:
  case ERROR_SHARING_VIOLATION: errno = EACCES; break;
  case ERROR_DISK_FULL: errno = ENOSPC; break;
  default: errno = EIO; break;
  }
  return false;
}

void system_start() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  DWORD mode = 0;
  if (GetConsoleMode(handle_of(stderr), &mode)) {
    SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// ---- Files ----

// The rest of the tools know only '/', which Windows takes too.
char *system_real_path(const char *path) {
  char *real = _access(path, 0) == 0 ? _fullpath(nullptr, path, 0) : nullptr;
  for (char *at = real; at && *at; at++) {
    if (*at == '\\') *at = '/';
  }
  return real;
}

// Opens a file, a folder or a device to ask about it.
static HANDLE open_to_ask(const char *path) {
  return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

static bool describe_handle(HANDLE handle, BY_HANDLE_FILE_INFORMATION *file) {
  return GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, file);
}

static bool describe_path(const char *path, BY_HANDLE_FILE_INFORMATION *file) {
  HANDLE handle = open_to_ask(path);
  if (handle == INVALID_HANDLE_VALUE) return false;
  bool described = describe_handle(handle, file);
  CloseHandle(handle);
  return described;
}

bool system_is_plain_file(const char *path) {
  BY_HANDLE_FILE_INFORMATION file;
  return describe_path(path, &file) && !(file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

static bool path_leads_to(const char *path, const BY_HANDLE_FILE_INFORMATION *file) {
  BY_HANDLE_FILE_INFORMATION found;
  return describe_path(path, &found) && found.dwVolumeSerialNumber == file->dwVolumeSerialNumber &&
         found.nFileIndexHigh == file->nFileIndexHigh && found.nFileIndexLow == file->nFileIndexLow;
}

bool system_is_same_file(const char *path, const char *other) {
  BY_HANDLE_FILE_INFORMATION file;
  return describe_path(other, &file) && path_leads_to(path, &file);
}

bool system_is_file_of(const char *path, FILE *stream) {
  BY_HANDLE_FILE_INFORMATION file;
  return describe_handle(handle_of(stream), &file) && path_leads_to(path, &file);
}

static bool is_device(const char *path) {
  HANDLE handle = open_to_ask(path);
  if (handle == INVALID_HANDLE_VALUE) return false;
  DWORD type = GetFileType(handle);
  CloseHandle(handle);
  return type != FILE_TYPE_DISK;
}

// The mode's "c" makes a flush reach the disk.
static bool write_whole(const char *path, const char *mode, const void *bytes, size_t size) {
  FILE *file = fopen(path, mode);
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
  return fclose(file) == 0 && written;
}

bool system_replace_file(const char *path, const void *bytes, size_t size) {
  if (is_device(path)) return write_whole(path, "wb", bytes, size);
  size_t room = strlen(path) + sizeof ".mt-4294967295";
  char *draft = malloc(room);
  if (!draft) return false;
  snprintf(draft, room, "%s.mt-%lu", path, GetCurrentProcessId());
  bool done = write_whole(draft, "wbc", bytes, size) &&
              (MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING) || set_errno_from_windows());
  if (!done) DeleteFileA(draft);
  free(draft);
  return done;
}

// ---- The terminal ----

bool system_is_terminal(FILE *stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode);
}

// Windows has no `wcwidth`. Its character classes come close.
static int width_of(wchar_t code) {
  WORD kind = 0, form = 0;
  GetStringTypeW(CT_CTYPE1, &code, 1, &kind);
  GetStringTypeW(CT_CTYPE3, &code, 1, &form);
  if (kind & C1_CNTRL) return -1;
  if (form & C3_HALFWIDTH) return 1;
  if (form & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA)) return 2;
  return (form & C3_NONSPACING) && !(kind & C1_ALPHA) ? 0 : 1;
}

Character system_first_character(const char *text, size_t size) {
  unsigned char first = (unsigned char)text[0];
  if (first < 0x80) return (Character){1, first, first >= ' ' && first != 0x7f ? 1 : -1};

  size_t used = 2 + (first >= 0xe0) + (first >= 0xf0);
  wchar_t units[2];
  if (used > size || !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)used, units, 2))
    return (Character){1, -1, -1};
  if (used < 4) return (Character){used, units[0], width_of(units[0])};
  return (Character){used, 0x10000 + ((units[0] & 0x3ff) << 10 | (units[1] & 0x3ff)), 2};
}

// ---- Time and signals ----

static _Atomic bool interrupted;
// The handler runs on a thread of its own, so the lock keeps the VM alive while it is stopped.
static SRWLOCK vm_lock = SRWLOCK_INIT;
static mt_vm *vm_to_stop;

double system_clock() {
  LARGE_INTEGER count, frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  return (double)count.QuadPart / (double)frequency.QuadPart;
}

void system_sleep_until(double time) {
  while (!interrupted) {
    double seconds = fmin(time - system_clock(), 0.05);
    if (seconds <= 0) break;
    Sleep((DWORD)ceil(seconds * 1000));
  }
}

static BOOL WINAPI on_interrupt(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) return FALSE;
  interrupted = true;
  AcquireSRWLockExclusive(&vm_lock);
  if (vm_to_stop) mt_stop(vm_to_stop);
  ReleaseSRWLockExclusive(&vm_lock);
  return TRUE;
}

void system_stop_on_interrupt(mt_vm *vm) {
  AcquireSRWLockExclusive(&vm_lock);
  vm_to_stop = vm;
  ReleaseSRWLockExclusive(&vm_lock);
  SetConsoleCtrlHandler(on_interrupt, TRUE);
}

bool system_was_interrupted() { return interrupted; }

bool system_forget_interrupt() {
  interrupted = false;
  return true;
}

void system_pass_on_interrupt() {
  if (interrupted) ExitProcess(STATUS_CONTROL_C_EXIT);
}

// ---- Sampling ----

static HANDLE sampling_timer;
static mt_vm *vm_to_sample; // under `vm_lock`

// Windows counts a thread's time too coarsely to time a frame, so real time stands in for it.
double system_processor_clock() { return system_clock(); }

static void CALLBACK on_tick(void *, BOOLEAN) {
  AcquireSRWLockExclusive(&vm_lock);
  if (vm_to_sample) mt_request_sample(vm_to_sample);
  ReleaseSRWLockExclusive(&vm_lock);
}

void system_start_sampling() {
  CreateTimerQueueTimer(&sampling_timer, nullptr, on_tick, nullptr, 1, 1, WT_EXECUTEINTIMERTHREAD);
}

void system_stop_sampling() { (void)DeleteTimerQueueTimer(nullptr, sampling_timer, nullptr); }

void system_sample(mt_vm *vm) {
  AcquireSRWLockExclusive(&vm_lock);
  vm_to_sample = vm;
  ReleaseSRWLockExclusive(&vm_lock);
}
