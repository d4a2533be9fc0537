#include "app/viewer/player.hpp"

namespace gridlens {

void Player::advance(const Opener& opener) {
  ui::Layers& layers = state_->view.layers;
  if (opener.picture().image != opened_) open(opener);
  const Cue cue = std::exchange(layers.cue, {});
  if (cue.layer) layers.seek(*cue.layer);
  layers.playing = cue.playing.value_or(layers.playing) && layers.count > 1 &&
                   state_->results.measuring == ui::Measuring::kNothing;
  try {
    background_.collect();
    keep_time();
    fetch();
  } catch (const Error& error) {
    layers.playing = false;
    throw Error(fmt::format("Layer {}: {}", asked_, error.what()));
  }
  layers.delay_ms = picture_.delays_ms ? static_cast<int>(delay_of(layers.wanted)) : 0;
}

/// The same file, scaled or changed on disk, goes on from where it was.
void Player::open(const Opener& opener) {
  background_.abandon();
  ui::Layers& layers = state_->view.layers;
  const bool same = opener.picture().name == picture_.name && opener.picture().has_source();
  picture_ = opener.picture();
  opened_ = picture_.image;
  asked_ = picture_.layer;
  keeps_view_ = opener.keeps_view();
  frame_cache_ = picture_.layers > 1
                     ? std::make_unique<FrameCache>(opener.original(), opener.size())
                     : nullptr;
  layers.count = picture_.layers;
  layers.names = picture_.traits->layer_names;
  layers.wanted = same ? std::min(layers.wanted, layers.count - 1) : 0;
  if (!same) layers.playing = autoplay_ && picture_.delays_ms;
  since_tick_ = {};
  shown_ms_ = 0;
}

float Player::delay_of(int layer) const {
  constexpr int kPageMs = 500;  // Pages have no timing of their own.
  return static_cast<float>(
      picture_.delays_ms ? picture_.delays_ms->at(static_cast<std::size_t>(layer)) : kPageMs);
}

/// Layers are skipped where the window cannot keep up. Where the decoder cannot, time waits for it,
/// as it would have to decode the skipped ones too.
void Player::keep_time() {
  constexpr float kMostBehindMs = 500;
  ui::Layers& layers = state_->view.layers;
  const float passed = std::exchange(since_tick_, {}).milliseconds();
  shown_ms_ = layers.playing && was_playing_ ? shown_ms_ + passed : 0;
  was_playing_ = layers.playing;
  shown_ms_ = std::min(shown_ms_, delay_of(layers.wanted) + (busy() ? 0 : kMostBehindMs));
  while (!busy() && shown_ms_ >= delay_of(layers.wanted)) {
    shown_ms_ -= delay_of(layers.wanted);
    layers.wanted = (layers.wanted + 1) % layers.count;
  }
}

void Player::fetch() {
  const int wanted = state_->view.layers.wanted;
  // One that has failed keeps its place, so that the next step goes past it.
  if (busy() || std::exchange(asked_, wanted) == wanted || wanted == picture_.layer) return;
  background_.start([this, wanted](const std::stop_token& stop) {
    Progress progress;
    progress.stop = stop;
    return [this, layer = frame_cache_->layer(wanted, progress)] {
      keeps_view_ = layer.image->size() == picture_.image->size();
      picture_ = layer;
    };
  });
  background_.collect(std::chrono::milliseconds(8));
}

std::optional<double> Player::until_next_layer() const {
  if (!state_->view.layers.playing) return std::nullopt;
  return (delay_of(state_->view.layers.wanted) - shown_ms_ - since_tick_.milliseconds()) / 1000;
}

}  // namespace gridlens
