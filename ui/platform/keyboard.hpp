#pragma once

#include <deque>
#include <span>
#include <vector>

struct GLFWwindow;

namespace gridlens::ui {

/// A key by the character that the user's layout gives it, in lower case.
struct Key {
  static constexpr char kEscape = '\x1B';
  static constexpr char kBack =
      '\x11';  ///< Backspace, or Page Up, which a presenter's remote sends.
  static constexpr char kForward = '\x12';  ///< Page Down.
  static constexpr char kUp = '\x13';
  static constexpr char kDown = '\x14';
  static constexpr char kLeft = '\x01';
  static constexpr char kRight = '\x02';
  static constexpr char kF2 = '\x03';
  static constexpr char kF3 = '\x04';
  static constexpr char kF4 = '\x05';
  static constexpr char kF5 = '\x15';
  static constexpr char kF11 = '\x16';
  static constexpr char kHome = '\x17';
  static constexpr char kEnd = '\x18';
  char letter = 0;
  bool control = false;
  bool shift = false;  ///< Only ever with control.
  bool operator==(const Key&) const = default;
};

constexpr Key ctrl(char letter) { return {.letter = letter, .control = true}; }
constexpr Key ctrl_shift(char letter) { return {.letter = letter, .control = true, .shift = true}; }

struct Keystroke {
  Key key;
  bool repeated = false;  ///< By being held down.
};

/// Queues GLFW's keyboard events, and gives each frame as many as Dear ImGui can take.
class Keyboard {
 public:
  /// A key going down or up or, with a `letter`, a character.
  struct Event {
    int key = 0;
    int scancode = 0;
    int action = 0;
    int modifiers = 0;
    unsigned letter = 0;
  };

  void add(const Event& event) { queue_.push_back(event); }
  [[nodiscard]] bool waiting() const { return !queue_.empty(); }
  void forget() {
    queue_.clear();
    held_ = 0;
  }

  /// Before a frame begins. `imgui_behind` says that the last one left input in Dear ImGui's queue.
  void feed(GLFWwindow* window, bool imgui_behind);
  /// The keys pressed for this frame.
  [[nodiscard]] std::span<const Keystroke> keys() const { return keys_; }
  /// The letter whose key is down, or 0.
  [[nodiscard]] char held() const { return held_; }

 private:
  void feed_letter(GLFWwindow* window, unsigned letter);
  void feed_key(GLFWwindow* window, const Event& event, bool command);

  std::deque<Event> queue_;
  std::vector<Keystroke> keys_;
  /// After Tab, letters would be lost until the next field has the focus.
  int frames_to_hold_ = 0;
  int last_pressed_ = 0;
  int held_key_ = 0;
  char held_ = 0;
  bool repeating_ = false;
};

}  // namespace gridlens::ui
