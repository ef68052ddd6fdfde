// A small game's particles as they are today: a linked list for each torch, walked once to update
// and once to draw, with the C library's maths. It knows nothing of particlebench.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <list>
#include <span>

struct Torch {
  float x, y, wind;
};

struct Ember {
  float x, y, vx, vy, age, life, angle, spin, size;
};

struct EmberVertex {
  float x, y, cosine, sine;
  std::uint32_t colour;
};

class Embers {
 public:
  void spawn(const Ember& ember) { all_.push_back(ember); }
  std::size_t size() const { return all_.size(); }

  void update(const Torch& torch, float dt) {
    for (auto p = all_.begin(); p != all_.end();) {
      p->age += dt;
      if (p->age >= p->life) {
        p = all_.erase(p);
        continue;
      }
      p->vx += (torch.wind + (torch.x - p->x) * 0.5F) * dt;
      if (p->y < torch.y + 2) p->vy += 3 * dt;
      p->x += p->vx * dt;
      p->y += p->vy * dt;
      p->angle += p->spin * dt;
      ++p;
    }
  }

  std::size_t draw(const Torch& /*torch*/, std::span<EmberVertex> vertices) const {
    std::size_t count = 0;
    for (const Ember& p : all_) {
      const float left = 1 - p.age / p.life;
      vertices[count++] = {p.x, p.y, std::cos(p.angle) * p.size, std::sin(p.angle) * p.size,
                           0x2080ffU | static_cast<std::uint32_t>(left * 255) << 24};
    }
    return count;
  }

 private:
  std::list<Ember> all_;
};
