# An image for the three examples. Build it in a folder with a checkout of stillclick in stillclick/ and your scripts in
# tests/, and add your app to it.
FROM debian:12
COPY stillclick /stillclick
RUN cd /stillclick && scripts/install build run \
    && cmake -B /tmp/build -G Ninja -DSTILLCLICK_TESTS=OFF && cmake --build /tmp/build && cmake --install /tmp/build \
    && rm -r /tmp/build && stillclick doctor
COPY tests /suite/tests
