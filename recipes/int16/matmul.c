/* C = A B in 16-bit fixed point, which AVX2 multiplies twice as fast as float32.

   The inner dimension is cut into blocks. In each, every row of A and column of B is scaled to
   length LIMIT, so by Cauchy-Schwarz no 32-bit sum can overflow. Neighbours along the inner
   dimension share one 32-bit word, a "pair". */

#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK = 768, PAIRS = BLOCK / 2, ROWS = 6, COLUMNS = 16, GROUP = 24, MAX_ROWS = 120, MAX_COLUMNS = 3072 };
static const float LIMIT = 32700, TINY = 1e-18f;

static __thread int32_t packed_a[MAX_ROWS * PAIRS] __attribute__((aligned(64)));
static __thread int32_t packed_b[MAX_COLUMNS * PAIRS] __attribute__((aligned(64)));
static __thread float scale_a[MAX_ROWS], scale_b[MAX_COLUMNS];

static long least(long a, long b) { return a < b ? a : b; }

/* One contiguous vector becomes pairs. Returns the scale that undoes the rounding. */
static float pack_vector(const float *x, long depth, int32_t *out) {
    float sum = 0;
    for (long k = 0; k < depth; k++) sum += x[k] * x[k];
    float scale = (sqrtf(sum) + TINY) / LIMIT, inverse = 1 / scale;
    int16_t rounded[BLOCK + 1];
    for (long k = 0; k < depth; k++) rounded[k] = (int32_t)rintf(x[k] * inverse);
    rounded[depth] = 0;
    memcpy(out, rounded, (depth + 1) / 2 * sizeof(int32_t));
    return scale;
}

/* `count` vectors that run down the source's rows become panels of shape [PAIRS][width]. */
static inline void pack_across(const float *x, long stride, long count, long depth, const int width,
                               int32_t *restrict out, float *restrict scale) {
    float inverse[MAX_COLUMNS] = {0};
    for (long k = 0; k < depth; k++)
        for (long i = 0; i < count; i++) inverse[i] += x[k * stride + i] * x[k * stride + i];
    for (long i = 0; i < count; i++) {
        scale[i] = (sqrtf(inverse[i]) + TINY) / LIMIT;
        inverse[i] = 1 / scale[i];
    }
    for (long k = 0; k < depth; k += 2) {
        const float *even = x + k * stride, *odd = k + 1 < depth ? even + stride : even;
        uint32_t keep = k + 1 < depth ? ~0u : 0xffff;
        int32_t words[MAX_COLUMNS];
        for (long i = 0; i < count; i++) {
            uint32_t low = (int32_t)rintf(even[i] * inverse[i]), high = (int32_t)rintf(odd[i] * inverse[i]);
            words[i] = ((low & 0xffff) | high << 16) & keep;
        }
        for (long i = 0; i < count; i += width)
            memcpy(out + i * PAIRS + k / 2 * width, words + i, width * sizeof(int32_t));
    }
}

static void pack_columns(const float *x, long stride, long count, long depth) {
    int32_t vectors[COLUMNS][PAIRS] = {0};
    for (long first = 0; first < count; first += COLUMNS) {
        for (long i = 0; i < least(COLUMNS, count - first); i++)
            scale_b[first + i] = pack_vector(x + (first + i) * stride, depth, vectors[i]);
        for (int p = 0; p < (depth + 1) / 2; p++)
            for (int i = 0; i < COLUMNS; i++) packed_b[first * PAIRS + p * COLUMNS + i] = vectors[i][p];
    }
}

/* In assembly because all 16 registers are needed, and a compiler would spill some. */
#define ROW(r, left, right)                                                                         \
    __asm__("vbroadcastss %2, %%ymm14; vpmaddwd %3, %%ymm14, %%ymm15; vpaddd %%ymm15, %0, %0;"      \
            "vpmaddwd %4, %%ymm14, %%ymm14; vpaddd %%ymm14, %1, %1"                                 \
            : "+x"(left), "+x"(right) : "m"(a[r * row_step]), "x"(b0), "x"(b1) : "ymm14", "ymm15")

static inline __attribute__((always_inline)) void tile(const int32_t *a, const long row_step,
        const long pair_step, const int32_t *b, long pairs, __m256i sums[ROWS][2]) {
    __m256i s0 = {0}, s1 = {0}, s2 = {0}, s3 = {0}, s4 = {0}, s5 = {0};
    __m256i t0 = {0}, t1 = {0}, t2 = {0}, t3 = {0}, t4 = {0}, t5 = {0};
    for (; pairs; pairs--, a += pair_step, b += COLUMNS) {
        __m256i b0 = _mm256_load_si256((const __m256i *)b), b1 = _mm256_load_si256((const __m256i *)b + 1);
        ROW(0, s0, t0); ROW(1, s1, t1); ROW(2, s2, t2); ROW(3, s3, t3); ROW(4, s4, t4); ROW(5, s5, t5);
    }
    sums[0][0] = s0, sums[1][0] = s1, sums[2][0] = s2, sums[3][0] = s3, sums[4][0] = s4, sums[5][0] = s5;
    sums[0][1] = t0, sums[1][1] = t1, sums[2][1] = t2, sums[3][1] = t3, sums[4][1] = t4, sums[5][1] = t5;
}

static void multiply_packed(long m, long n, long pairs, int a_across, float *c, long stride, int add) {
    for (long j = 0; j < n; j += COLUMNS)
        for (long i = 0; i < m; i += ROWS) {
            __m256i sums[ROWS][2];
            long rows = least(ROWS, m - i);
            for (long r = 0; r < rows; r++) __builtin_prefetch(c + (i + r) * stride + j, 1);
            if (a_across)
                tile(packed_a + (i - i % GROUP) * PAIRS + i % GROUP, 1, GROUP, packed_b + j * PAIRS, pairs, sums);
            else
                tile(packed_a + i * PAIRS, PAIRS, 1, packed_b + j * PAIRS, pairs, sums);
            for (long r = 0; r < rows; r++)
                for (int half = 0; half < 2; half++) {
                    float *out = c + (i + r) * stride + j + 8 * half;
                    __m256 value = _mm256_cvtepi32_ps(sums[r][half]) * scale_a[i + r];
                    value *= _mm256_loadu_ps(scale_b + j + 8 * half);
                    if (add) value += _mm256_loadu_ps(out);
                    _mm256_storeu_ps(out, value);
                }
        }
}

static void multiply_columns(long first, long last, long m, long n, long k, const float *a, int a_across,
                             const float *b, int b_across, float *c, int add) {
    for (long j = first; j < last; j += MAX_COLUMNS)
        for (long p = 0; p < k; p += BLOCK) {
            long columns = least(MAX_COLUMNS, last - j), depth = least(BLOCK, k - p);
            if (b_across) pack_across(b + p * n + j, n, columns, depth, COLUMNS, packed_b, scale_b);
            else pack_columns(b + j * k + p, k, columns, depth);
            for (long i = 0; i < m; i += MAX_ROWS) {
                long rows = least(MAX_ROWS, m - i);
                if (a_across) pack_across(a + p * m + i, m, rows, depth, GROUP, packed_a, scale_a);
                else
                    for (long r = 0; r < rows; r++)
                        scale_a[r] = pack_vector(a + (i + r) * k + p, depth, packed_a + r * PAIRS);
                multiply_packed(rows, columns, (depth + 1) / 2, a_across, c + i * n + j, n, add || p);
            }
        }
}

/* A is [m][k], or [k][m] if a_across. B is [n][k], or [k][n] if b_across. 16 must divide n.
   With `add`, the product is added to C. Threads share out the columns, which changes no result. */
void matmul(long m, long n, long k, const float *a, int a_across, const float *b, int b_across, float *c, int add,
            int threads) {
#pragma omp parallel num_threads(threads)
    {
        long panels = n / COLUMNS, own = omp_get_thread_num(), all = omp_get_num_threads();
        multiply_columns(panels * own / all * COLUMNS, panels * (own + 1) / all * COLUMNS, m, n, k, a, a_across, b,
                         b_across, c, add);
    }
}
