#include "ui/platform/keyboard.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <cctype>
#include <optional>
#include <string_view>

namespace gridlens::ui {
namespace {

/// What the user's layout has on a key, without shift; 0 if that is not ASCII.
char label_of(int key, int scancode) {
  const char* const name = glfwGetKeyName(key, scancode);
  return name != nullptr && static_cast<unsigned char>(*name) < 128 ? *name : '\0';
}

/// AZERTY and others have the digits on the top row too, but only with shift. Such a key stands for
/// its digit, unless what it gives is a shortcut itself.
bool stands_for_digit(int key, unsigned letter) {
  return key >= GLFW_KEY_0 && key <= GLFW_KEY_9 && std::isdigit(label_of(key, 0)) == 0 &&
         (letter >= 128 ||
          std::string_view("+-=?[]\\,.").find(static_cast<char>(letter)) == std::string_view::npos);
}

/// GLFW names a key by its place on a US keyboard. This is the US key with the user's letter.
int by_layout(int key, int scancode) {
  const char label = label_of(key, scancode);
  if (label >= 'a' && label <= 'z') return GLFW_KEY_A + (label - 'a');
  return label != 0 && key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? GLFW_KEY_WORLD_1 : key;
}

std::optional<Key> shortcut_of(int key, int scancode, int modifiers) {
  switch (key) {
    case GLFW_KEY_ESCAPE: return Key{Key::kEscape};
    case GLFW_KEY_LEFT: return Key{Key::kLeft};
    case GLFW_KEY_BACKSPACE:
    case GLFW_KEY_PAGE_UP: return Key{Key::kBack};
    case GLFW_KEY_RIGHT: return Key{Key::kRight};
    case GLFW_KEY_PAGE_DOWN: return Key{Key::kForward};
    case GLFW_KEY_UP: return Key{Key::kUp};
    case GLFW_KEY_DOWN: return Key{Key::kDown};
    case GLFW_KEY_F2: return Key{Key::kF2};
    case GLFW_KEY_F3: return Key{Key::kF3};
    case GLFW_KEY_F4: return Key{Key::kF4};
    case GLFW_KEY_F5: return Key{Key::kF5};
    case GLFW_KEY_F11: return Key{Key::kF11};
    case GLFW_KEY_HOME: return Key{Key::kHome};
    case GLFW_KEY_END: return Key{Key::kEnd};
    case GLFW_KEY_F1: return Key{'?'};
    default: break;
  }
  const bool control = (modifiers & GLFW_MOD_CONTROL) != 0;
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) return Key{'\r', control};
  if (!control) return std::nullopt;  // Those come as characters.
  const bool shift = (modifiers & GLFW_MOD_SHIFT) != 0;
  const char label = label_of(key, scancode);
  if (stands_for_digit(key, static_cast<unsigned>(label))) {
    return Key{static_cast<char>(key), true, shift};
  }
  if (label != 0) return Key{label, true, shift};
  // On a layout with no Latin letters, the key's place decides.
  if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) {
    return Key{static_cast<char>(key - GLFW_KEY_A + 'a'), true, shift};
  }
  return std::nullopt;
}

#if IMGUI_VERSION_NUM < 18700

void send_key(GLFWwindow* window, const Keyboard::Event& event) {
  ImGui_ImplGlfw_KeyCallback(window, event.key, event.scancode, event.action, event.modifiers);
}

#else

/// Of the keys that Dear ImGui's controls and text fields use.
ImGuiKey imgui_key(int key) {
  if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) {
    return static_cast<ImGuiKey>(ImGuiKey_A + key - GLFW_KEY_A);
  }
  switch (key) {
    case GLFW_KEY_TAB: return ImGuiKey_Tab;
    case GLFW_KEY_LEFT: return ImGuiKey_LeftArrow;
    case GLFW_KEY_RIGHT: return ImGuiKey_RightArrow;
    case GLFW_KEY_UP: return ImGuiKey_UpArrow;
    case GLFW_KEY_DOWN: return ImGuiKey_DownArrow;
    case GLFW_KEY_PAGE_UP: return ImGuiKey_PageUp;
    case GLFW_KEY_PAGE_DOWN: return ImGuiKey_PageDown;
    case GLFW_KEY_HOME: return ImGuiKey_Home;
    case GLFW_KEY_END: return ImGuiKey_End;
    case GLFW_KEY_INSERT: return ImGuiKey_Insert;
    case GLFW_KEY_DELETE: return ImGuiKey_Delete;
    case GLFW_KEY_BACKSPACE: return ImGuiKey_Backspace;
    case GLFW_KEY_ENTER: return ImGuiKey_Enter;
    case GLFW_KEY_KP_ENTER: return ImGuiKey_KeypadEnter;
    case GLFW_KEY_ESCAPE: return ImGuiKey_Escape;
    default: return ImGuiKey_None;
  }
}

// Dear ImGui's own callback would ask which modifiers are down now. A queued key needs those that
// were down when it was pressed.
void send_key(GLFWwindow* /*window*/, const Keyboard::Event& event) {
  if (event.action == GLFW_REPEAT) return;
  ImGuiIO& io = ImGui::GetIO();
  const bool pressed = event.action == GLFW_PRESS;
  // The event of a modifier's own key holds the state before it.
  const auto send_modifier = [&](ImGuiKey modifier, int bit, int left, int right) {
    const bool own = event.key == left || event.key == right;
    io.AddKeyEvent(modifier, own ? pressed : (event.modifiers & bit) != 0);
  };
  send_modifier(ImGuiMod_Ctrl, GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
  send_modifier(ImGuiMod_Shift, GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
  send_modifier(ImGuiMod_Alt, GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
  io.AddKeyEvent(imgui_key(event.key), pressed);
}

#endif

}  // namespace

void Keyboard::feed_letter(GLFWwindow* window, unsigned letter) {
  ImGui_ImplGlfw_CharCallback(window, letter);
  // On a layout with no Latin letters, the key's place decides. GLFW numbers places as ASCII does.
  const bool other_script = letter >= 0x370 && letter < 0x1E00;
  if ((other_script && last_pressed_ > 0) || stands_for_digit(last_pressed_, letter)) {
    letter = static_cast<unsigned>(last_pressed_);
  }
  if (letter >= 128) return;
  held_ = static_cast<char>(std::tolower(static_cast<int>(letter)));
  held_key_ = last_pressed_;
  keys_.push_back({{held_}, repeating_});
}

void Keyboard::feed_key(GLFWwindow* window, const Event& event, bool command) {
  const bool released = event.action == GLFW_RELEASE;
  repeating_ = event.action == GLFW_REPEAT;
  const auto key = shortcut_of(event.key, event.scancode, event.modifiers);
  // A letter's key matters to Dear ImGui only with control, and would cost it frames. Ctrl+Enter
  // would take it out of the editor.
  if ((command && key != ctrl('\r')) || released) {
    send_key(window,
             {by_layout(event.key, event.scancode), event.scancode, event.action, event.modifiers});
  }
  if (released) {
    if (event.key == held_key_) held_ = 0;
    return;
  }
  last_pressed_ = event.key;
  if (key) keys_.push_back({*key, repeating_});
}

// Dear ImGui 1.86 looks at the keyboard once a frame, and would miss a key that went down and up
// between two. So a frame gets keystrokes only up to the next that is not plain typing.
void Keyboard::feed(GLFWwindow* window, bool imgui_behind) {
  keys_.clear();
  if (imgui_behind) return;
  if (frames_to_hold_ > 0) {
    --frames_to_hold_;
    return;
  }
  bool typed = false;
  while (!queue_.empty()) {
    const Event stroke = queue_.front();
    const bool command =
        stroke.letter == 0 && stroke.action == GLFW_PRESS &&
        (stroke.key >= GLFW_KEY_ESCAPE || (stroke.modifiers & GLFW_MOD_CONTROL) != 0);
    if (command && typed) return;
    queue_.pop_front();
    if (stroke.letter != 0) {
      feed_letter(window, stroke.letter);
      typed = true;
      continue;
    }
    feed_key(window, stroke, command);
    if (!command) continue;
    if (stroke.key == GLFW_KEY_TAB) frames_to_hold_ = 2;
    return;
  }
}

}  // namespace gridlens::ui
