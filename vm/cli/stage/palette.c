// The shades start as one cluster. The cluster with the most error is cut in two at its mean, along
// the channel where it varies most, until there is one for each colour.
#include "cli/stage/palette.h"

#include <math.h>
#include <string.h>

typedef struct {
  Shade *shades;
  size_t count;
  double mean[3];
  double error; // along `channel`
  int channel;
} Cluster;

static Cluster cluster_of(Shade *shades, size_t count) {
  Cluster cluster = {.shades = shades, .count = count};
  for (int channel = 0; channel < 3; channel++) {
    double weight = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
      double level = shades[i].color[channel];
      weight += shades[i].pixels;
      sum += shades[i].pixels * level;
      squares += shades[i].pixels * level * level;
    }
    cluster.mean[channel] = sum / weight;
    // The eye forgives less in the dark.
    double error = (squares - sum * sum / weight) / (32 + cluster.mean[channel]);
    if (count > 1 && error > cluster.error) {
      cluster.error = error;
      cluster.channel = channel;
    }
  }
  return cluster;
}

// Leaves the lower part in place, and gives the upper.
static Cluster cut(Cluster *cluster) {
  Shade *shades = cluster->shades;
  size_t lower = 0, count = cluster->count;
  for (size_t i = 0; i < count; i++) {
    Shade shade = shades[i];
    if (shade.color[cluster->channel] > cluster->mean[cluster->channel]) continue;
    shades[i] = shades[lower];
    shades[lower++] = shade;
  }
  if (lower == 0 || lower == count) lower = 1; // Rounding can put the mean outside.
  *cluster = cluster_of(shades, lower);
  return cluster_of(shades + lower, count - lower);
}

static size_t count_shades(Palette *palette, const uint8_t *pixels, size_t pixel_count) {
  uint32_t count = 0;
  for (; pixel_count > 0; pixel_count--, pixels += 4) {
    uint32_t bin = palette_bin(pixels);
    if (!palette->shade_of_bin[bin]) {
      palette->shades[count] = (Shade){.bin = bin};
      palette->shade_of_bin[bin] = ++count;
    }
    Shade *shade = &palette->shades[palette->shade_of_bin[bin] - 1];
    shade->pixels++;
    for (int channel = 0; channel < 3; channel++) shade->sums[channel] += pixels[channel];
  }
  for (Shade *shade = palette->shades; shade < palette->shades + count; shade++) {
    palette->shade_of_bin[shade->bin] = 0;
    for (int channel = 0; channel < 3; channel++) {
      shade->color[channel] = (uint8_t)((shade->sums[channel] + shade->pixels / 2) / shade->pixels);
    }
  }
  return count;
}

void palette_choose(Palette *palette, const uint8_t *pixels, size_t pixel_count) {
  Cluster clusters[PALETTE_COLORS];
  clusters[0] = cluster_of(palette->shades, count_shades(palette, pixels, pixel_count));
  int count = 1;
  while (count < PALETTE_COLORS) {
    Cluster *worst = clusters;
    for (int i = 1; i < count; i++) {
      if (clusters[i].error > worst->error) worst = &clusters[i];
    }
    if (worst->error == 0) break;
    clusters[count++] = cut(worst);
  }

  memset(palette->colors, 0, sizeof palette->colors);
  for (int index = 0; index < count; index++) {
    const Cluster *cluster = &clusters[index];
    for (int channel = 0; channel < 3; channel++) {
      palette->colors[index][channel] = (uint8_t)round(cluster->mean[channel]);
    }
    for (size_t i = 0; i < cluster->count; i++) {
      palette->index_of_bin[cluster->shades[i].bin] = (uint8_t)index;
    }
  }
}
