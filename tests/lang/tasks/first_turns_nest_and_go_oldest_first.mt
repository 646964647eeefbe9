// A child that returns in its first turn gives its own children theirs, before its siblings start.
spawn {
  defer { print("parent") }
  spawn { print("a"); spawn { print("a's child") } }
  spawn { defer { print("b ends") }; print("b"); yield }
}
spawn { print("uncle") }
// out: a
// out: a's child
// out: b
// out: b ends
// out: parent
// out: uncle
