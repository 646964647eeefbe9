-- Races: hunters chase their prey, and give up when a time-out comes first. Size: hunters.
local COUNT = tonumber(... or 3000)
local HUNTS = 200
local wrap, yield = coroutine.wrap, coroutine.yield

local frame, queue, queued = 0, {}, COUNT
local caught, checksum = 0, 0

-- A time-out is a deadline that the scheduler checks, not a task. A job that misses it is dropped;
-- the coroutine of one that finishes serves the next job.
local function run_jobs(job, a, b)
  while true do job, a, b = yield(job(a, b)) end
end

local function with_time_out(task, limit, job, a, b)
  local worker = task.worker or wrap(run_jobs)
  task.worker, task.deadline = worker, frame + limit
  return worker(job, a, b) or yield()
end

local function chase(hunter, gap)
  while gap > 0 do
    gap = gap - hunter.speed
    hunter.walked = hunter.walked + hunter.speed
    yield()
  end
  return true
end

local function hunt(task, hunter)
  for i = 0, HUNTS - 1 do
    local distance = 1 + (hunter.id * 7 + i * 13) % 40
    if with_time_out(task, 6 + i % 7, chase, hunter, distance) then caught = caught + 1 end
  end
  checksum = checksum + hunter.walked + frame
  return true
end

for id = 0, COUNT - 1 do
  local task = { resume = wrap(hunt), worker = false, deadline = 0 }
  task.resume(task, { id = id, speed = 2 + id % 3, walked = 0 })
  queue[id + 1] = task
end

while queued > 0 do
  frame = frame + 1
  local kept = 0
  for i = 1, queued do
    local task = queue[i]
    local result, ended = task.worker(), false
    if result then
      ended = task.resume(result)
    elseif frame >= task.deadline then
      task.worker = false
      ended = task.resume(false)
    end
    if not ended then
      kept = kept + 1
      queue[kept] = task
    end
  end
  queued = kept
end
print(string.format("%d %d %d", frame, caught, checksum))
