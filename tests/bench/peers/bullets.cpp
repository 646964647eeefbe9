// tasks/bullets.mt on C++20 coroutines, with a timer wheel.
#include <array>
#include <cmath>
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int LEGS = 11, SLOTS = 101;

std::array<std::vector<std::coroutine_handle<>>, SLOTS> wheel;
int frame;
long live;
double checksum;

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() { live--; }
    void unhandled_exception() { std::abort(); }
  };
};

std::vector<std::coroutine_handle<>> *next_frame = &wheel[1];

struct Yield : std::suspend_always {
  void await_suspend(std::coroutine_handle<> task) { next_frame->push_back(task); }
};

struct Sleep : std::suspend_always {
  int frames;
  void await_suspend(std::coroutine_handle<> task) {
    wheel[(frame + frames) % SLOTS].push_back(task);
  }
};

struct Bullet {
  double x, y, vx, vy;
};

Task fly(Bullet b) {
  for (int leg = 0; leg < LEGS; leg++) {
    co_await Sleep{{}, 100};
    for (int i = 0; i < 100; i++) {
      b.x += b.vx;
      b.y += b.vy;
      co_await Yield{};
    }
    b.vx = -b.vx;
    b.vy = -b.vy;
    checksum += std::floor(b.x) + 3 * std::floor(b.y) + frame;
  }
}

double next_random(int n) {
  static long long state = 12345;
  state = state * 16807 % 2147483647;
  return static_cast<double>(state % n);
}

} // namespace

int main(int argc, char **argv) {
  live = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10000;
  for (long i = 0; i < live; i++) {
    fly({next_random(640), next_random(480), (next_random(65) - 32) / 16,
         (next_random(65) - 32) / 16});
  }
  while (live > 0) {
    frame++;
    auto &due = wheel[frame % SLOTS];
    next_frame = &wheel[(frame + 1) % SLOTS];
    for (auto task : due) task.resume();
    due.clear();
  }
  std::printf("%d %.0f\n", frame, checksum);
}
