# tasks/bullets.mt on Ruby's fibers, with a timer wheel.
COUNT = Integer(ARGV[0] || 10_000)
LEGS = 11
SLOTS = 101

class Bullet
  attr_accessor :x, :y, :vx, :vy

  def initialize(x, y, vx, vy)
    @x, @y, @vx, @vy = x, y, vx, vy
  end
end

rng = 12_345
draw = ->(n) { (rng = rng * 16_807 % 2_147_483_647) % n }
frame = 0
checksum = 0
wheel = Array.new(SLOTS) { [] }

# A fiber yields the number of frames to sleep, and gives nil when it ends.
COUNT.times do
  b = Bullet.new(draw[640].to_f, draw[480].to_f, (draw[65] - 32) / 16.0, (draw[65] - 32) / 16.0)
  task = Fiber.new do
    LEGS.times do
      Fiber.yield 100
      i = 0
      while i < 100
        b.x += b.vx
        b.y += b.vy
        Fiber.yield 1
        i += 1
      end
      b.vx = -b.vx
      b.vy = -b.vy
      checksum += b.x.floor + 3 * b.y.floor + frame
    end
    nil
  end
  wheel[task.resume] << task
end

live = COUNT
while live > 0
  frame += 1
  wheel[frame % SLOTS].each do |task|
    delay = task.resume
    if delay then wheel[(frame + delay) % SLOTS] << task else live -= 1 end
  end.clear
end
puts "#{frame} #{checksum}"
