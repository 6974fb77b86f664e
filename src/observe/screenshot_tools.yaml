# Programs that write the whole desktop to a PNG file, whose path is added to `run`. They are tried in this order.
- {name: grim, package: grim, sessions: [wayland], run: [grim, -t, png]}
- {name: maim, package: maim, sessions: [x11], run: [maim, --format, png]}
- {name: scrot, package: scrot, sessions: [x11], run: [scrot, --silent]}
- {name: spectacle, package: kde-spectacle, sessions: [wayland, x11], run: [spectacle, --background, --nonotify, --fullscreen, --output]}
- {name: gnome-screenshot, package: gnome-screenshot, sessions: [wayland, x11], run: [gnome-screenshot, --file]}
- {name: xfce4-screenshooter, package: xfce4-screenshooter, sessions: [x11], run: [xfce4-screenshooter, --fullscreen, --save]}
- {name: import, package: imagemagick, sessions: [x11], run: [import, -silent, -window, root]}
