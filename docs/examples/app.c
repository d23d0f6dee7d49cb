/* The README's program. It decodes an image with stb_image, and knows nothing of Tally. */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#include <stb/stb_image.h>

#include <stdio.h>

int main(int argc, char **argv) {
  int width, height, channels;
  stbi_uc *pixels = argc == 2 ? stbi_load(argv[1], &width, &height, &channels, 0) : NULL;
  if (!pixels) {
    fputs("usage: app IMAGE\n", stderr);
    return 2;
  }
  printf("%d by %d pixels\n", width, height);
  stbi_image_free(pixels);
}
