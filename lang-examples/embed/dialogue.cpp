// A C++ host that calls into its script, keeps a task and a queue, and plays a conversation.
#include <mtvm.h>

#include <iostream>
#include <memory>
#include <string>
#include <vector>

static const char script[] = R"(
extern fn say(who, line)

fn price(count) { return count * 7 }

fn haggle(name, offers) {
  say(name, "Three potions for ${price(3)} coins.")
  loop {
    let offer = wait offers
    if offer >= price(3) - 3 { return offer }
    say(name, "${offer}? Never!")
  }
}
)";

// A value that lasts as long as this does. It must not outlive its VM.
class Kept {
public:
  Kept(mt_vm *vm, mt_value value) : vm(vm), value(mt_keep(vm, value)) {}
  Kept(const Kept &) = delete;
  Kept &operator=(const Kept &) = delete;
  ~Kept() { mt_drop(vm, value); }
  operator mt_value() const { return value; }

private:
  mt_vm *vm;
  mt_value value;
};

// An exception must not pass through the VM, so it becomes the task's failure.
static mt_value say(mt_vm *vm, const mt_value *args, void *user) try {
  std::string who = mt_to_string(vm, args[0], nullptr);
  auto *lines = static_cast<std::vector<std::string> *>(user);
  lines->push_back(who + ": " + mt_to_string(vm, args[1], nullptr));
  return mt_nil();
} catch (const std::exception &problem) {
  return mt_raise(vm, "%s", problem.what());
}

int main() {
  mt_config config = mt_default_config();
  config.error = [](void *, const mt_error *error) { std::cerr << error->message << '\n'; };
  std::unique_ptr<mt_vm, decltype(&mt_free)> owner(mt_new(&config), mt_free);
  mt_vm *vm = owner.get();
  if (!vm) return 1;

  std::vector<std::string> lines;
  mt_define_function(vm, "say", "string, string", say, &lines);
  mt_source source = {"shop.mt", script, sizeof script - 1};
  if (mt_load_source(vm, &source, nullptr) != MT_OK) {
    std::cerr << mt_last_error(vm) << '\n';
    return 1;
  }

  mt_value count = mt_number(2);
  mt_value price = mt_call(vm, mt_get_global(vm, "price"), &count, 1);
  std::cout << "Two potions cost " << mt_to_number(price) << ".\n";

  Kept offers(vm, mt_queue(vm));
  mt_value args[] = {mt_string(vm, "Merchant"), offers};
  Kept talk(vm, mt_spawn(vm, mt_get_global(vm, "haggle"), args, 2, mt_nil()));
  for (int offer = 10; mt_task_status(vm, talk) == MT_RUNNING; offer += 4) {
    mt_emit(vm, offers, mt_number(offer));
    mt_step(vm);
  }
  for (const std::string &line : lines) std::cout << line << '\n';
  std::cout << "Sold for " << mt_to_number(mt_task_value(vm, talk)) << ".\n";
}
