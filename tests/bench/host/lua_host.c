// The twin of mt_host.c on Lua's C API, built once for Lua 5.4 and once for LuaJIT. A first
// argument of -joff turns LuaJIT's compiler off, which can be faster for code that calls C a lot.
#include "tests/bench/host/game.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

static void require(lua_State *lua, int status) {
  if (status != 0) fail(lua_tostring(lua, -1));
}

static int native_blend(lua_State *lua) {
  lua_pushnumber(lua, blend(luaL_checknumber(lua, 1), luaL_checknumber(lua, 2)));
  return 1;
}

// Short strings are interned, so a field is found by comparing addresses.
enum { X, Y, VX, VY, FIELD_COUNT };
static const char *field_names[FIELD_COUNT] = {"x", "y", "vx", "vy"};

static int check_field(lua_State *lua) {
  const char *name = luaL_checkstring(lua, 2);
  for (int field = 0; field < FIELD_COUNT; field++) {
    if (name == field_names[field]) return field;
  }
  return luaL_error(lua, "a Bullet has no field '%s'", name);
}

// The metatable is hidden from scripts, so its functions need not pay for luaL_checkudata.
static void *check_bullet(lua_State *lua) {
  void *bullet = *(void **)lua_touserdata(lua, 1);
  if (!bullet) luaL_error(lua, "this Bullet has been released");
  return bullet;
}

// Both structs are four numbers in a row.
#define ACCESSORS(type)                                                             \
  static int get_##type(lua_State *lua) {                                           \
    lua_pushnumber(lua, ((type *)check_bullet(lua))[check_field(lua)]);             \
    return 1;                                                                       \
  }                                                                                 \
  static int set_##type(lua_State *lua) {                                           \
    ((type *)check_bullet(lua))[check_field(lua)] = (type)luaL_checknumber(lua, 3); \
    return 0;                                                                       \
  }
ACCESSORS(double)
ACCESSORS(float)

static int define_bullet(lua_State *lua, Workload workload) {
  for (int field = 0; field < FIELD_COUNT; field++) {
    lua_pushstring(lua, field_names[field]);
    field_names[field] = lua_tostring(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  lua_newtable(lua);
  lua_pushcfunction(lua, workload == FLOAT_FIELDS ? get_float : get_double);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, workload == FLOAT_FIELDS ? set_float : set_double);
  lua_setfield(lua, -2, "__newindex");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static int keep_global(lua_State *lua, const char *name) {
  lua_getglobal(lua, name);
  return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static double call_for_number(lua_State *lua, int arg_count) {
  require(lua, lua_pcall(lua, arg_count, 1, 0));
  double result = lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  return result;
}

static double call_natives(lua_State *lua, int count) {
  lua_getglobal(lua, "call_natives");
  lua_pushinteger(lua, count);
  return call_for_number(lua, 1);
}

static double call_script(lua_State *lua, int count) {
  int on_hit = keep_global(lua, "on_hit");
  double level = 0;
  for (int i = 0; i < count; i++) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, on_hit);
    lua_pushnumber(lua, level);
    lua_pushnumber(lua, i);
    level = call_for_number(lua, 2);
  }
  return level;
}

static double move_bullets(lua_State *lua, Workload workload, int frames) {
  static Game game;
  if (workload == SCRIPT_FIELDS) fail("Only the MT host has this workload.");
  start_game(&game);
  int metatable = define_bullet(lua, workload);
  int launch = keep_global(lua, "launch"), step = keep_global(lua, "step");
  for (int i = 0; i < BULLET_COUNT; i++) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, launch);
    void **handle = lua_newuserdata(lua, sizeof *handle);
    *handle = workload == FLOAT_FIELDS ? (void *)&game.floats[i] : (void *)&game.doubles[i];
    lua_rawgeti(lua, LUA_REGISTRYINDEX, metatable);
    lua_setmetatable(lua, -2);
    lua_pushinteger(lua, frames);
    require(lua, lua_pcall(lua, 2, 0, 0));
  }
  do {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, step);
  } while (call_for_number(lua, 0) > 0);
  return sum_positions(&game, workload);
}

int main(int argc, char **argv) {
  bool jit_off = argc > 1 && strcmp(argv[1], "-joff") == 0;
  Job job = read_job(argc - jit_off, argv + jit_off);
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  if (jit_off) require(lua, luaL_dostring(lua, "jit.off()"));
  lua_register(lua, "blend", native_blend);
  require(lua, luaL_dofile(lua, job.script));
  switch (job.workload) {
  case NATIVE_CALLS: printf("%.4f\n", call_natives(lua, job.size)); break;
  case SCRIPT_CALLS: printf("%.4f\n", call_script(lua, job.size)); break;
  default: printf("%.4f\n", move_bullets(lua, job.workload, job.size));
  }
  lua_close(lua);
  return 0;
}
